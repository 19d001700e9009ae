"""Conversion of numpy and pandas values to the built-in types that decoded JSON has."""

import math
from collections.abc import Mapping
from typing import Any


def convert_to_builtins(value: Any, depth: int = 0) -> Any:
    """Convert an array to lists and a numpy scalar to a Python scalar.

    Down to `depth` levels, also convert tuples to lists and mappings to dicts, with their elements.
    """
    if callable(getattr(type(value), "tolist", None)):
        value = value.tolist()
    if depth and isinstance(value, list | tuple):
        return [item if type(item) is str else convert_to_builtins(item, depth - 1) for item in value]
    if depth and isinstance(value, Mapping):
        return {key: convert_to_builtins(item, depth - 1) for key, item in value.items()}
    return value


def is_missing(value: object) -> bool:
    """Return True for None and for NaN, which is how pandas represents an empty cell."""
    return value is None or (isinstance(value, float) and math.isnan(value))
