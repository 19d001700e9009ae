"""The reduced architecture (section 6.2): detect mentions once, then refine the links among them."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

import torch
from more_itertools import chunked
from torch import Tensor

from coref_g2gt.errors import InputError, format_value
from coref_g2gt.graph.constraints import MentionConstraints
from coref_g2gt.graph.coref_graph import CorefGraph
from coref_g2gt.graph.prediction import GraphPrediction
from coref_g2gt.modules.g2gt.config import DetectorWindowConfig, ShallowRefinerConfig
from coref_g2gt.modules.g2gt.detector import DetectorOutput, MentionDetector
from coref_g2gt.modules.g2gt.linker import Linker
from coref_g2gt.modules.g2gt.mention_nodes import MentionNodes
from coref_g2gt.modules.g2gt.network import Network, NetworkComponents, build_partial_label_constraints
from coref_g2gt.modules.g2gt.refiners import PretrainedRefiner, ShallowRefiner
from coref_g2gt.modules.g2gt.token_nodes import TokenNodes
from coref_g2gt.modules.layers.encoder import compute_window_capacity
from coref_g2gt.text.word_pieces import TokenizedBatch
from coref_g2gt.utils.progress import report_progress
from coref_g2gt.utils.windows import compute_central_ranges

_NODE_MODULES: dict[str, type[TokenNodes | MentionNodes]] = {"tokens": TokenNodes, "mentions": MentionNodes}


class _EncodedWindows(NamedTuple):
    states: Tensor  # [the windows' pieces, hidden size]
    windows: list[range]
    central_ranges: list[range]
    """The range in which each window has the most context, and therefore supplies the candidates."""


class ReducedNetwork(Network):
    """Detects candidates with one encoder, and refines their links with a second network.

    The defaults are the paper's. docs/training.md describes the options.

    Args:
        components: The factories and settings that all architectures share.
        window: The refiner's window size in nodes, including two special tokens.
        detector_windows: The detector's windows. By default, their size is `window`.
        soft_target: The detector's training target for a span that is not a mention.
        joint: Whether the link loss also trains the detector and its encoder.
        nodes: "tokens" for one node per candidate token, or "mentions" for one per candidate.
        shallow_refiner: If set, a `ShallowRefiner` replaces the second pretrained encoder.
    """

    def __init__(
        self,
        components: NetworkComponents,
        window: int = 512,
        detector_windows: DetectorWindowConfig | None = None,
        soft_target: float = 0.1,
        joint: bool = False,
        nodes: str = "tokens",
        shallow_refiner: ShallowRefinerConfig | None = None,
    ) -> None:
        super().__init__(components)
        if nodes not in _NODE_MODULES:
            raise InputError(
                f"nodes must be {' or '.join(map(repr, _NODE_MODULES))}, got {format_value(nodes)}"
            )
        threshold = components.candidate_config.threshold
        if not 0 <= soft_target <= threshold:
            raise InputError(
                f"soft_target must be between 0 and candidates.threshold={threshold}, got {soft_target}"
            )
        encoder_config = self.encoder.config
        # An untrained detector's candidates contain no gold links. A refiner that is trained separately on
        # them collapses to a constant hidden state, which the fallback prevents.
        self.detector = MentionDetector(
            components.mention_scorer_factory(encoder_config.hidden_size),
            components.candidate_config,
            soft_target,
            use_gold_mention_fallback=not joint,
        )
        refiner = (
            ShallowRefiner(shallow_refiner, components.compute_config)
            if shallow_refiner
            else PretrainedRefiner(components.encoder_factory())
        )
        linker = Linker(
            components.link_scorer_factory(refiner.hidden_size), refiner.hidden_size, components.linker_config
        )
        refiner_capacity = compute_window_capacity(
            window, None if shallow_refiner else self.encoder, "window"
        )
        self.nodes = _NODE_MODULES[nodes](encoder_config, refiner, linker, refiner_capacity)

        self.joint = joint
        self.detector_windows = detector_windows or DetectorWindowConfig(window)
        self.detector_capacity = compute_window_capacity(
            self.detector_windows.size,
            self.encoder,
            "detector_windows.size" if detector_windows else "window",
        )

    @property
    def uses_name_merging(self) -> bool:
        """True for mention nodes."""
        return isinstance(self.nodes, MentionNodes)

    def compute_losses(self, pieces: TokenizedBatch, gold: CorefGraph) -> Iterator[Tensor]:
        """Yield the detector's losses and then the linker's, or only their sum if training is joint."""
        losses = self._compute_component_losses(pieces, gold)
        if not self.joint:
            yield from losses
        elif len(pieces):  # Every loss depends on the detector's activations.
            yield torch.stack(list(losses)).sum()

    def predict(self, pieces: TokenizedBatch, constraints: MentionConstraints) -> GraphPrediction:
        """Detect the candidates in all windows, and then refine their links."""
        return self._predict_from_states(self._encode_batches(pieces), pieces, constraints)

    def prefetch_encoder_states(
        self, pieces: TokenizedBatch
    ) -> Callable[[MentionConstraints], GraphPrediction]:
        """Run the detector's encoder on all windows, and return a function that completes `predict`."""
        return partial(self._predict_from_states, list(self._encode_batches(pieces)), pieces)

    def _predict_from_states(
        self, batches: Iterable[_EncodedWindows], pieces: TokenizedBatch, constraints: MentionConstraints
    ) -> GraphPrediction:
        if not len(pieces):
            return GraphPrediction([CorefGraph()], {}, {})
        detections = self._detect_mentions(batches, pieces, constraints, None)
        iterations = range(2, self.iterations + 1)
        return self.nodes.predict(pieces, detections, constraints.known_clusters, iterations)

    def _compute_component_losses(self, pieces: TokenizedBatch, gold: CorefGraph) -> Iterator[Tensor]:
        detections = []
        # Unless training is joint, only one window's activations are in memory at a time.
        batches = self._encode_batches(pieces, one_window_per_batch=not self.joint)
        constraints = build_partial_label_constraints(pieces, gold)
        for detection in self._detect_mentions(batches, pieces, constraints, gold):
            assert detection.loss is not None
            yield detection.loss
            detections.append(detection if self.joint else detection.detach())
        if detections:
            iterations = range(2, self.iterations + 1)
            yield from self.nodes.compute_losses(
                pieces, DetectorOutput.concatenate(detections), gold, iterations, self.joint
            )

    def _encode_batches(
        self, pieces: TokenizedBatch, one_window_per_batch: bool = False
    ) -> Iterator[_EncodedWindows]:
        if not len(pieces):
            return
        capacity, config = self.detector_capacity, self.detector_windows
        windows = pieces.split_into_windows(capacity, int(config.overlap * capacity), config.at_sentences)
        central_ranges = dict(zip(windows, compute_central_ranges(windows), strict=True))
        for batch in chunked(windows, 1) if one_window_per_batch else self.encoder.batch_windows(windows):
            yield _EncodedWindows(
                self.encoder.encode_windows(pieces, batch),
                batch,
                [central_ranges[window] for window in batch],
            )

    def _detect_mentions(
        self,
        batches: Iterable[_EncodedWindows],
        pieces: TokenizedBatch,
        constraints: MentionConstraints,
        gold: CorefGraph | None,
    ) -> Iterator[DetectorOutput]:
        for states, windows, central_ranges in batches:
            yield self.detector(states, pieces, windows, central_ranges, constraints, gold)
            report_progress(pieces.count_words(central_ranges[0].start, central_ranges[-1].stop))
