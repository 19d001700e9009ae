"""The sequence of rules that correct a network's clusters."""

from coref_g2gt.document import Document
from coref_g2gt.entities.document_linking import merge_entities_by_name
from coref_g2gt.entities.narrator import separate_narrator
from coref_g2gt.entities.quoted_speech import attribute_quoted_pronouns
from coref_g2gt.graph.prediction import GraphPrediction


def correct_clusters(document: Document, prediction: GraphPrediction) -> GraphPrediction:
    """Apply the rules for names, the narrator and quotations. Spans are word indices."""
    # Quotations come last, because a tag's subject can be a name or the narrator's "I".
    for apply_rule in (merge_entities_by_name, separate_narrator, attribute_quoted_pronouns):
        prediction = apply_rule(document, prediction)
    return prediction
