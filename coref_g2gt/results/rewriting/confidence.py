"""Path confidence: the probability that a mention's chain of antecedents reaches a supporting mention.

With `P(a | m)` as the probability that `a` is the antecedent of `m`, the confidence of a phrase is

    confidence(m) = 1 if m supports the phrase, else the sum over a of P(a | m) * confidence(a).

One pass in text order computes this for all phrases at once. Each mention keeps a bounded number of them,
so time and memory are linear in the number of mentions, and each value is a lower bound.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from heapq import nlargest
from itertools import pairwise

from coref_g2gt.document import Span
from coref_g2gt.task import Prediction

_MAX_PHRASES_PER_MENTION = 12
_MIN_PROBABILITY = 0.005
_MIN_NORMALISER = 0.5
"""If the null antecedent is the more probable outcome, renormalisation removes only a part of it."""

type AntecedentDistributions = Mapping[Span, Mapping[Span, float]]


def build_antecedent_distributions(
    prediction: Prediction, anaphors: Iterable[Span]
) -> AntecedentDistributions:
    """Return each mention's distribution over antecedents.

    If the prediction has none, each mention links to the previous one of its cluster with its own confidence.
    Otherwise, the links of known clusters, whose confidence is 1, replace the network's distributions, and
    those of `anaphors`, which are known to have an antecedent, are renormalised without the null one.
    """
    confidences = prediction.confidences
    if prediction.antecedent_probabilities is None:
        return {
            anaphor: {antecedent: confidences[anaphor]}
            for spans in prediction.clusters
            for antecedent, anaphor in pairwise(spans)
        }
    distributions = dict(prediction.antecedent_probabilities)
    for anaphor in distributions.keys() & anaphors:
        total = max(sum(distributions[anaphor].values()), _MIN_NORMALISER)
        distributions[anaphor] = {span: value / total for span, value in distributions[anaphor].items()}
    return distributions | {
        anaphor: {antecedent: 1.0}
        for spans in prediction.clusters
        for antecedent, anaphor in pairwise(span for span in spans if confidences[span] == 1)
    }


def compute_path_confidences[Key: Hashable](
    distributions: AntecedentDistributions,
    spans: Iterable[Span],
    get_supported_keys: Callable[[Span], Collection[Key]],
    get_retained_key: Callable[[Span], Key | None],
) -> dict[Span, dict[Key, float]]:
    """Return the confidence of each reachable phrase, for `spans` and their direct and indirect antecedents.

    Args:
        distributions: The probability of each earlier span as a span's antecedent.
        spans: The spans whose confidences are required.
        get_supported_keys: Returns the keys of the phrases that a span supports.
        get_retained_key: Returns a key that a span keeps even if it reaches too many phrases.
    """
    pending = list(spans)
    reachable_spans = set(pending)
    while pending:
        new_spans = [span for span in distributions.get(pending.pop(), ()) if span not in reachable_spans]
        reachable_spans.update(new_spans)
        pending += new_spans

    confidences: dict[Span, dict[Key, float]] = {}
    for span in sorted(reachable_spans):
        totals = defaultdict(float, dict.fromkeys(get_supported_keys(span), 1.0))
        for antecedent, probability in distributions.get(span, {}).items():
            for key, confidence in confidences.get(antecedent, {}).items():
                totals[key] += probability * confidence
        keys: Iterable[Key] = totals
        if len(totals) > _MAX_PHRASES_PER_MENTION:
            keys = nlargest(_MAX_PHRASES_PER_MENTION, totals, key=totals.__getitem__)
            if (retained_key := get_retained_key(span)) is not None:
                keys = [*keys, retained_key]
        confidences[span] = {key: min(1.0, totals[key]) for key in keys if totals[key] >= _MIN_PROBABILITY}
    return confidences
