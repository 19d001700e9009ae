"""Selection of an input record's content key, and detection of misspelt option keys."""

from collections.abc import Mapping
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any

from coref_g2gt.errors import InputError, format_value

_PRIMARY_CONTENT_KEYS = ("document", "words", "sentences")
CONTENT_KEYS = (*_PRIMARY_CONTENT_KEYS, "messages", "text", "tokens")
"""The keys that can hold a record's content."""

_WORD_OPTION_NAMES = ("speakers", "mentions", "known_clusters")
_OPTION_TYPES: dict[str, type] = {
    "speakers": list,
    "mentions": list,
    "known_clusters": list,
    "char_mentions": list,
    "known_char_clusters": list,
    "conventions": str,
    "markup": str,
    "speaker_labels": bool,
    "singletons": object,
    "threshold": object,
}
"""The type of value for which a similar key is a misspelling. `"speaker": "Ana"` is metadata."""
_MIN_KEY_SIMILARITY = 0.8
_MAX_KEY_LENGTH_DIFFERENCE = 2


def select_content_key(record: Mapping[Any, Any]) -> str:
    """Return the key that holds the content of `record`, which has no null values.

    `messages`, `text` and `tokens` are common names of unrelated columns, so the other keys take precedence.
    """
    keys = [key for key in _PRIMARY_CONTENT_KEYS if key in record]
    if keys == ["document"] and not isinstance(record["document"], str) and "text" in record:
        return "text"  # An output record has its words in `document`.
    if not keys:
        has_word_options = "tokens" in record and any(name in record for name in _WORD_OPTION_NAMES)
        fallback_keys = ("tokens",) if has_word_options else ("messages", "text", "tokens")
        keys = [key for key in fallback_keys if key in record][:1]
    if len(keys) != 1:
        raise InputError(
            "a record must have exactly one of 'document' or 'text' (a string), 'sentences' (lists of words),"
            " 'words' or 'tokens' (a list) and 'messages',"
            f" got the non-null keys {format_value(list(record))}"
        )
    return keys[0]


def reject_misspelt_options(record: Mapping[Any, Any]) -> None:
    """Raise `InputError` if a key of `record` is almost the name of an option that it does not have."""
    for key, value in record.items():
        name = _find_similar_option(key) if isinstance(key, str) and key not in _OPTION_TYPES else None
        if name and name not in record:
            value_type = list if isinstance(value, tuple) else type(value)
            if issubclass(value_type, _OPTION_TYPES[name]):
                raise InputError(
                    f"the key {format_value(key)} is not an option, but is close to '{name}';"
                    " correct or remove it"
                )


@lru_cache(maxsize=1024)
def _find_similar_option(key: str) -> str | None:
    key = key.lower()
    similarities = {
        name: SequenceMatcher(None, key, name).ratio()
        for name in _OPTION_TYPES
        if abs(len(name) - len(key)) <= _MAX_KEY_LENGTH_DIFFERENCE or name.startswith(key)
    }
    name = max(similarities, key=similarities.__getitem__, default=None)
    return name if name and similarities[name] >= _MIN_KEY_SIMILARITY else None
