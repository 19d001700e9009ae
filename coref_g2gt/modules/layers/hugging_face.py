"""Loading a pretrained encoder from the Hugging Face Hub or a directory."""

from typing import Any

import torch
from tokenizers import Tokenizer

from coref_g2gt.errors import InputError
from coref_g2gt.modules.layers.encoder import EncoderConfig, GraphEncoder

_ROBERTA_MODEL_TYPES = ("roberta", "xlm-roberta", "camembert")
_SUPPORTED_MODEL_TYPES = ("bert", *_ROBERTA_MODEL_TYPES)
_HUGGING_FACE_MODULE_NAMES = {
    "attention_output": "attention.output.dense",
    "attention_norm": "attention.output.LayerNorm",
    "expand": "intermediate.dense",
    "contract": "output.dense",
    "output_norm": "output.LayerNorm",
}


def load_config_and_tokenizer(name: str) -> tuple[EncoderConfig, Tokenizer]:
    """Load the config and tokenizer of a model ID or directory. Raise `InputError` if it is unusable."""
    # Imported lazily: the import is slow, and loading an archive does not need it.
    from transformers import AutoConfig

    try:
        config = AutoConfig.from_pretrained(name, trust_remote_code=False)
        _validate_architecture(name, config)
        tokenizer = _load_tokenizer(name, config)
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(f"cannot load the encoder {name!r} from a directory or the Hub: {error}") from error
    encoder_config = EncoderConfig(
        hidden_size=config.hidden_size,
        layer_count=config.num_hidden_layers,
        head_count=config.num_attention_heads,
        feedforward_size=config.intermediate_size,
        dropout=config.hidden_dropout_prob,
        norm_epsilon=config.layer_norm_eps,
        vocabulary_size=config.vocab_size,
        max_positions=config.max_position_embeddings - _get_position_offset(config),
        start_id=tokenizer.cls_token_id,
        separator_id=tokenizer.sep_token_id,
        unknown_id=tokenizer.unk_token_id,
    )
    return encoder_config, tokenizer.backend_tokenizer


def _validate_architecture(name: str, config: Any) -> None:
    if config.model_type not in _SUPPORTED_MODEL_TYPES:
        raise InputError(
            f"encoder {name!r} is a {config.model_type} model; "
            f"model_type must be one of {', '.join(_SUPPORTED_MODEL_TYPES)}"
        )
    for key, supported_value in (("hidden_act", "gelu"), ("position_embedding_type", "absolute")):
        if (value := getattr(config, key, supported_value)) != supported_value:
            raise InputError(
                f"encoder {name!r} is not supported: {key} must be {supported_value!r}, got {value!r}"
            )


def _load_tokenizer(name: str, config: Any) -> Any:
    from transformers import AutoTokenizer
    from transformers.models.auto.tokenization_auto import get_tokenizer_config

    tokenizer = AutoTokenizer.from_pretrained(name, trust_remote_code=False)
    # Without its vocabulary files, a tokenizer still loads, and maps every word to [UNK].
    if len(tokenizer) <= len(tokenizer.all_special_ids):
        raise InputError(f"encoder {name!r} has no vocabulary: its tokenizer files are missing")
    if config.model_type == "bert" and not get_tokenizer_config(name):
        # SpanBERT has no tokenizer config, and the default would lowercase the input of its cased vocabulary.
        is_cased = any(
            piece.istitle() and piece.isascii() and piece.isalpha() for piece in tokenizer.get_vocab()
        )
        tokenizer = AutoTokenizer.from_pretrained(name, do_lower_case=not is_cased)
    return tokenizer


def _get_position_offset(config: Any) -> int:
    return config.pad_token_id + 1 if config.model_type in _ROBERTA_MODEL_TYPES else 0


def load_pretrained_weights(encoder: GraphEncoder, name: str) -> None:
    """Copy the weights of a model ID or directory into `encoder`, leaving its extra parameters unchanged."""
    from transformers import AutoModel

    model = AutoModel.from_pretrained(name, dtype=torch.float32)
    pretrained = model.state_dict()
    position_offset = _get_position_offset(model.config)
    positions = pretrained["embeddings.position_embeddings.weight"][position_offset:]
    weights = {
        "piece_embedding.weight": pretrained["embeddings.word_embeddings.weight"],
        # Every token is in segment 0, so that embedding is folded into the position embeddings.
        "position_embedding.weight": positions + pretrained["embeddings.token_type_embeddings.weight"][0],
    }
    for suffix in ("weight", "bias"):
        weights[f"transformer.input_norm.{suffix}"] = pretrained[f"embeddings.LayerNorm.{suffix}"]
        for index in range(encoder.config.layer_count):
            target_layer, source_layer = f"transformer.layers.{index}", f"encoder.layer.{index}"
            weights[f"{target_layer}.attention.query_key_value.{suffix}"] = torch.cat(
                [
                    pretrained[f"{source_layer}.attention.self.{projection}.{suffix}"]
                    for projection in ("query", "key", "value")
                ]
            )
            for target_name, source_name in _HUGGING_FACE_MODULE_NAMES.items():
                source_key = f"{source_layer}.{source_name}.{suffix}"
                weights[f"{target_layer}.{target_name}.{suffix}"] = pretrained[source_key]
    encoder.load_state_dict(encoder.state_dict() | weights)
