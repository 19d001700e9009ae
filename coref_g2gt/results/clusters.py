"""Conversion of a prediction's spans to the clusters of the public API."""

from functools import partial

from coref_g2gt.entities.descriptions import SpelledName, select_display_name, sort_by_frequency
from coref_g2gt.entities.name_parsing import parse_name
from coref_g2gt.results.mentions import Cluster, Mention
from coref_g2gt.results.source_text import join_words
from coref_g2gt.task import Prediction
from coref_g2gt.text.mention_analysis import MentionAnalyser


def build_clusters(text: str, prediction: Prediction) -> list[Cluster]:
    """Return the clusters of `prediction`, whose character offsets refer to `text`."""
    document = prediction.document
    analyser, offsets = MentionAnalyser(document), document.char_offsets
    get_text = partial(join_words, text, document.words, offsets)
    clusters = []
    for spans in prediction.clusters:
        entity_type = (prediction.entity_types or {}).get(spans[0])
        is_plural, mentions, names, pronouns = analyser.is_plural(spans), [], [], []
        for span in spans:
            start, end = offsets[span[0]][0], offsets[span[1]][1]
            kind = analyser.classify_mention(span, is_plural)
            mentions.append(Mention(text[start:end], start, end, *span, kind, prediction.confidences[span]))
            if kind == "pronoun":
                pronoun = analyser.get_lowercase_word(span[0])
                pronouns.append("I" if pronoun == "i" else pronoun)
            elif (kind == "name" or not is_plural) and (name := parse_name(analyser, span, entity_type)):
                names.append(SpelledName.from_name(name, get_text))
        if names:
            display_name = select_display_name(names, entity_type)
        else:
            display_name = get_text(analyser.select_representative_mention(spans) or spans[0])
        aliases = sort_by_frequency(spelled.text for spelled in names)
        clusters.append(
            Cluster(display_name, tuple(mentions), entity_type, aliases, sort_by_frequency(pronouns))
        )
    return clusters
