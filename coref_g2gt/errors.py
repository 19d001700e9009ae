"""Exceptions for invalid user input."""

import reprlib

_VALUE_REPR = reprlib.Repr(maxlevel=3, maxstring=80, maxother=80)
_MAX_VALUE_LENGTH = 200


class InputError(ValueError):
    """Invalid input or options. The command line prints the message without a traceback."""

    @classmethod
    def from_line(cls, source: object, line_number: int, cause: object) -> InputError:
        """Create an error whose message is `cause`, prefixed with the file name and line number."""
        return cls(f"{source}, line {line_number}: {cause}")


class CorruptArchiveError(InputError):
    """A model archive that cannot be read. Its only argument is the cause."""

    def __str__(self) -> str:
        return f"the archive is damaged, or is not a model.tar.gz: {super().__str__()}"


def format_value(value: object) -> str:
    """Return the `repr` of `value`, truncated for use in an error message."""
    text = _VALUE_REPR.repr(value)
    return text if len(text) <= _MAX_VALUE_LENGTH else text[:_MAX_VALUE_LENGTH] + "..."
