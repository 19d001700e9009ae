"""The typed `model` section of a G2GT config, and its parser.

The config classes are plain dataclasses whose field names are the config keys. This module imports neither
AllenNLP nor torch. docs/training.md describes each setting.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from pydantic import ConfigDict, SkipValidation, TypeAdapter, ValidationError, with_config

from coref_g2gt.errors import InputError, format_value

type RegisteredComponentConfig = str | dict[str, Any]
"""A registered name, or a `type` with constructor arguments. The component's registry validates it."""

# Nested dataclasses inherit this pydantic setting.
_forbid_unknown_keys = with_config(ConfigDict(extra="forbid"))


@dataclass(frozen=True)
class CandidateConfig:
    """The criteria by which a span becomes a candidate mention."""

    threshold: float = 0.2
    """The probability that a candidate must exceed. It is low because unlinked candidates are dropped."""
    per_word: float = 0.4
    """The maximum number of candidates, as a fraction of the window's word count."""

    def __post_init__(self) -> None:
        if not 0 <= self.threshold < 1:
            raise InputError(f"candidates.threshold must be in [0, 1), got {self.threshold}")
        if self.per_word <= 0:
            raise InputError(f"candidates.per_word must be greater than 0, got {self.per_word}")


@dataclass(frozen=True)
class DetectorWindowConfig:
    """How a document is split into windows for mention detection."""

    size: int = 512
    """In tokens, including the special tokens."""
    overlap: float = 0.5
    """As a fraction of the size."""
    at_sentences: bool = False
    """Whether to prefer sentence boundaries to word boundaries."""

    def __post_init__(self) -> None:
        if not 0 <= self.overlap <= 0.5:
            raise InputError(f"detector_windows.overlap must be in [0, 0.5], got {self.overlap}")


@dataclass(frozen=True)
class ShallowRefinerConfig:
    """The hidden size, layer count, attention head count and dropout probability of a `ShallowRefiner`."""

    size: int = 256
    layers: int = 2
    heads: int = 4
    dropout: float = 0.1

    def __post_init__(self) -> None:
        if self.heads < 1:
            raise InputError(f"shallow_refiner.heads must be at least 1, got {self.heads}")
        if self.size % self.heads:
            raise InputError(
                f"shallow_refiner.size must be a multiple of heads={self.heads}, got {self.size}"
            )


@_forbid_unknown_keys
@dataclass(frozen=True)
class ArchitectureConfig:
    """A built-in architecture. The fields other than `type` are its network's constructor arguments."""

    type: str
    window: int = 512


@dataclass(frozen=True)
class ReducedArchitectureConfig(ArchitectureConfig):
    """The `reduced` architecture. The defaults follow the paper."""

    detector_windows: DetectorWindowConfig | None = None
    soft_target: float = 0.1
    joint: bool = False
    nodes: str = "tokens"
    shallow_refiner: ShallowRefinerConfig | None = None


_ARCHITECTURE_CONFIG_CLASSES: dict[str, type[ArchitectureConfig]] = {
    "truncated": ArchitectureConfig,
    "overlap": ArchitectureConfig,
    "reduced": ReducedArchitectureConfig,
}


@dataclass(frozen=True)
class EvaluationConfig:
    """The prediction options for validation and `allennlp evaluate`."""

    conventions: str | None = None
    gold_mentions: bool = False


@_forbid_unknown_keys
@dataclass(frozen=True)
class G2GTConfig:
    """All settings of a G2GT model. A scorer of `None` selects the default biaffine scorer."""

    encoder: str
    # `_parse_architecture` validates this. pydantic would coerce a custom `type` to `ArchitectureConfig`.
    architecture: SkipValidation[ArchitectureConfig | RegisteredComponentConfig]
    iterations: int = 4
    mention_scorer: RegisteredComponentConfig | None = None
    link_scorer: RegisteredComponentConfig | None = None
    candidates: CandidateConfig = field(default_factory=CandidateConfig)
    features: tuple[str, ...] = ()
    pair_loss: float = 0.0
    temperature: float = 1.5
    conventions: tuple[str, ...] = ()
    case_embedding: bool = False
    boundary_embedding: bool = False
    piece_dropout: float = 0.0
    singletons: bool | tuple[str, ...] = False
    separate_speakers: bool = False
    precision: str = "auto"
    gradient_checkpointing: bool = False
    drop_singletons: bool = False
    evaluation: EvaluationConfig = field(default_factory=EvaluationConfig)
    language: str = "en"

    def __post_init__(self) -> None:
        if not isinstance(self.singletons, bool) and not set(self.singletons) <= set(self.conventions):
            raise InputError(
                f"singletons must be true, false or a subset of conventions={list(self.conventions)},"
                f" got {list(self.singletons)}"
            )

    @property
    def is_quantisable(self) -> bool:
        """Whether the model is `reduced` with a shallow refiner and the default scorers.

        Such a model's only pretrained encoder takes no graph as input, so it can be exported to ONNX.
        """
        return (
            isinstance(self.architecture, ReducedArchitectureConfig)
            and self.architecture.shallow_refiner is not None
            and self.mention_scorer is None
            and self.link_scorer is None
        )


def parse_model_config(settings: Mapping[str, Any]) -> G2GTConfig:
    """Convert the `model` section of a config to a `G2GTConfig`.

    The section's own `type` is ignored, and a null value selects the setting's default. Raises `InputError`
    for an unknown key, a missing key or a value of the wrong type.
    """
    settings = {key: value for key, value in settings.items() if key != "type"}
    if settings.get("architecture") is not None:
        settings["architecture"] = _parse_architecture(settings["architecture"])
    return _parse_dataclass(G2GTConfig, settings)


def _parse_architecture(value: Any) -> ArchitectureConfig | RegisteredComponentConfig:
    settings = {"type": value} if isinstance(value, str) else value
    if not isinstance(settings, dict) or not isinstance(settings.get("type"), str):
        raise InputError(f"architecture must be a name or an object with a type, got {format_value(value)}")
    config_class = _ARCHITECTURE_CONFIG_CLASSES.get(settings["type"])
    return _parse_dataclass(config_class, settings, "architecture.") if config_class else settings


def _parse_dataclass[T](config_class: type[T], settings: Mapping[str, Any], key_prefix: str = "") -> T:
    field_names = {config_field.name for config_field in fields(config_class)}  # type: ignore[arg-type]
    values = {key: value for key, value in settings.items() if value is not None or key not in field_names}
    try:
        return TypeAdapter(config_class).validate_python(values)
    except ValidationError as error:
        raise InputError("; ".join(_format_error(detail, key_prefix) for detail in error.errors())) from None


def _format_error(detail: Mapping[str, Any], key_prefix: str) -> str:
    key = key_prefix + ".".join(map(str, detail["loc"]))
    value = format_value(detail["input"])
    match detail["type"]:
        case "unexpected_keyword_argument":  # The wording matches AllenNLP's for all other components.
            return f"Extra parameters passed to G2GT: {{{key!r}: {value}}}"
        case "missing":
            return f"the model config lacks the required key {key!r}"
        case "value_error":  # Raised by a `__post_init__`, whose message names the setting.
            return str(detail["ctx"]["error"])
        case _:
            return f"{key}: {detail['msg']}, got {value}"
