"""Construction of a G2GT network from its config, with or without AllenNLP."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from torch import nn

from coref_g2gt.errors import InputError
from coref_g2gt.modules.g2gt.config import ArchitectureConfig, G2GTConfig, RegisteredComponentConfig
from coref_g2gt.modules.g2gt.linker import LinkerConfig
from coref_g2gt.modules.g2gt.network import Network, NetworkComponents
from coref_g2gt.modules.g2gt.reduced_network import ReducedNetwork
from coref_g2gt.modules.g2gt.windowed_networks import OverlapNetwork, TruncatedNetwork
from coref_g2gt.modules.layers.encoder import EncoderConfig, GraphEncoder, InputFeatureConfig
from coref_g2gt.modules.layers.scorers import BiaffineScorer
from coref_g2gt.modules.layers.transformer import ComputeConfig

BUILT_IN_NETWORKS: dict[str, Callable[..., Network]] = {
    "truncated": TruncatedNetwork,
    "overlap": OverlapNetwork,
    "reduced": ReducedNetwork,
}


class ComponentRegistry(Protocol):
    """Builds the components that a config selects by registered name."""

    def build_scorer(self, config: RegisteredComponentConfig, input_size: int) -> nn.Module:
        """Build a pair scorer for states of size `input_size`."""
        ...

    def build_architecture(self, config: RegisteredComponentConfig, components: NetworkComponents) -> Network:
        """Build a network that is not one of `BUILT_IN_NETWORKS`."""
        ...


def build_network(
    config: G2GTConfig,
    encoder_config: EncoderConfig,
    initialise_encoder: Callable[[GraphEncoder], None] | None = None,
    registry: ComponentRegistry | None = None,
) -> Network:
    """Build the network that `config` describes.

    Args:
        config: The model's settings.
        encoder_config: The dimensions and special token IDs of the encoder that `config.encoder` names.
        initialise_encoder: Called on each new encoder, for example to load pretrained weights.
        registry: Required if `config` sets a scorer, or an architecture that is not built in.
    """
    compute_config = ComputeConfig(config.precision, config.gradient_checkpointing)
    input_features = InputFeatureConfig(
        config.case_embedding, config.boundary_embedding, config.piece_dropout, config.conventions
    )

    def get_registry(component_config: RegisteredComponentConfig) -> ComponentRegistry:
        if registry is None:
            raise InputError(f"building the component {component_config!r} requires a registry, got None")
        return registry

    def build_encoder() -> GraphEncoder:
        encoder = GraphEncoder(encoder_config, compute_config, input_features)
        if initialise_encoder is not None:
            initialise_encoder(encoder)
        return encoder

    def build_scorer(scorer_config: RegisteredComponentConfig | None, input_size: int) -> nn.Module:
        if scorer_config is None:
            return BiaffineScorer(input_size)
        return get_registry(scorer_config).build_scorer(scorer_config, input_size)

    components = NetworkComponents(
        encoder_factory=build_encoder,
        mention_scorer_factory=partial(build_scorer, config.mention_scorer),
        link_scorer_factory=partial(build_scorer, config.link_scorer),
        candidate_config=config.candidates,
        linker_config=LinkerConfig(config.features, config.pair_loss, config.temperature),
        iterations=config.iterations,
        compute_config=compute_config,
    )
    if not isinstance(config.architecture, ArchitectureConfig):
        return get_registry(config.architecture).build_architecture(config.architecture, components)
    arguments = {name: value for name, value in vars(config.architecture).items() if name != "type"}
    return BUILT_IN_NETWORKS[config.architecture.type](components, **arguments)
