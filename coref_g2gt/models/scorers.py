"""The registry of pair scorers."""

from allennlp.common import Registrable

from coref_g2gt.modules.layers.scorers import BiaffineScorer, LinearScorer


class PairScorer(Registrable):
    """The base class for registering a mention scorer or link scorer.

    A subclass must also inherit from `torch.nn.Module`. Its constructor receives `input_size`, and its
    `forward` maps the later and earlier states [windows, n, input_size] to scores [windows, n, n].
    """

    default_implementation = "biaffine"


@PairScorer.register("biaffine")
class Biaffine(BiaffineScorer, PairScorer):
    """`BiaffineScorer`, registered as `biaffine`."""


@PairScorer.register("linear")
class Linear(LinearScorer, PairScorer):
    """`LinearScorer`, registered as `linear`."""
