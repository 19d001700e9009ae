"""The encoder's config and tokenizer, which an archive stores so that loading needs no network access."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path

from tokenizers import Tokenizer

from coref_g2gt.archive.files import (
    ASSETS_DIRECTORY,
    FORMAT_FILE,
    is_archive_name,
    read_archive_files,
    resolve_archive_path,
    validate_format_version,
)
from coref_g2gt.errors import CorruptArchiveError
from coref_g2gt.modules.layers.encoder import EncoderConfig
from coref_g2gt.modules.layers.hugging_face import load_config_and_tokenizer
from coref_g2gt.text.word_pieces import WordPieceTokenizer

_ENCODER_CONFIG_FILE = f"{ASSETS_DIRECTORY}/encoder.json"
_TOKENIZER_FILE = f"{ASSETS_DIRECTORY}/tokenizer.json"
ASSET_FILES = (FORMAT_FILE, _ENCODER_CONFIG_FILE, _TOKENIZER_FILE)

_STORED_KEYS = {
    "hidden_size": "size",
    "layer_count": "layers",
    "head_count": "heads",
    "max_positions": "positions",
}
"""The `EncoderConfig` fields whose key in `encoder.json` differs from their name."""
_FIELD_NAMES = {key: name for name, key in _STORED_KEYS.items()}


@dataclass(frozen=True)
class EncoderAssets:
    """Everything but the weights that is needed to build an encoder and its inputs."""

    config: EncoderConfig
    tokenizer: WordPieceTokenizer

    @classmethod
    def load(cls, name: str, model_directory: str | Path | None) -> EncoderAssets:
        """Load the assets from `model_directory` if it contains them, and otherwise from `name`.

        `name` is a Hugging Face model name or directory, `default`, or the path or URL of an archive.
        """
        if model_directory and Path(model_directory, _ENCODER_CONFIG_FILE).exists():
            return cls.from_files(read_archive_files(Path(model_directory), *ASSET_FILES))
        if is_archive_name(name):
            return cls.from_files(read_archive_files(resolve_archive_path(name), *ASSET_FILES))
        config, tokenizer = load_config_and_tokenizer(name)
        return cls(config, WordPieceTokenizer(tokenizer, config.unknown_id))

    @classmethod
    def from_files(cls, files: Mapping[str, bytes]) -> EncoderAssets:
        """Parse the assets from `files`, the contents of an archive's `ASSET_FILES`."""
        validate_format_version(files.get(FORMAT_FILE))
        try:
            stored_config = dict(json.loads(files[_ENCODER_CONFIG_FILE]))
            config = EncoderConfig(
                **{_FIELD_NAMES.get(key, key): value for key, value in stored_config.items()}
            )
            tokenizer = Tokenizer.from_buffer(files[_TOKENIZER_FILE])
        except (KeyError, TypeError, ValueError) as error:
            raise CorruptArchiveError(
                f"{_ENCODER_CONFIG_FILE} or {_TOKENIZER_FILE} is missing or invalid ({error})"
            ) from error
        return cls(config, WordPieceTokenizer(tokenizer, config.unknown_id))

    def save(self, model_directory: Path) -> None:
        """Write the config and tokenizer to the existing assets directory of `model_directory`."""
        self.tokenizer.tokenizer.save(str(model_directory / _TOKENIZER_FILE), pretty=False)
        stored_config = {_STORED_KEYS.get(name, name): value for name, value in asdict(self.config).items()}
        # Written last, because `load` takes this file's existence to mean that both files are complete.
        (model_directory / _ENCODER_CONFIG_FILE).write_text(
            json.dumps(stored_config, indent=2), encoding="utf-8"
        )
