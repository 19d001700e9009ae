"""Conversion of nested config overrides to the dotted keys that AllenNLP applies."""

from typing import Any

from coref_g2gt.errors import InputError, format_value


def flatten_overrides(overrides: Any, config: Any) -> dict[str, Any]:
    """Return `overrides` with dotted keys for each object that is to be merged into `config`.

    AllenNLP would replace the whole object, so that `{"model": {"iterations": 3}}` loses the model's other
    settings. An object still replaces the original if it has a `type`, or if its key is dotted.
    """
    if not isinstance(overrides, dict):
        raise InputError(f"overrides must be a JSON object, got {format_value(overrides)}")
    flat_overrides: dict[str, Any] = {}
    for key, value in overrides.items():
        original = config.get(key) if isinstance(config, dict) else None
        if isinstance(original, dict) and isinstance(value, dict) and "type" not in value:
            flat_overrides |= {
                f"{key}.{name}": item for name, item in flatten_overrides(value, original).items()
            }
        else:
            flat_overrides[key] = value
    return flat_overrides
