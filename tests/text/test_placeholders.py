from coref_g2gt import Resolver
from coref_g2gt.task import Prediction

TEXT = "`a` feeds the `b` queue. It fills it with `a`."
CODE, QUEUE, FIRST_PRONOUN, SECOND_PRONOUN = (0, 0), (2, 4), (6, 6), (8, 8)


class FixedEngine:
    """An engine that links the first pronoun of `TEXT` to the code, and the second to the queue."""

    def predict(self, tasks):
        self.words = tasks[0].document.words
        clusters = [[CODE, FIRST_PRONOUN], [QUEUE, SECOND_PRONOUN]]
        scores = dict.fromkeys([CODE, QUEUE, FIRST_PRONOUN, SECOND_PRONOUN], 0.9)
        antecedents = {FIRST_PRONOUN: {CODE: 0.8, QUEUE: 0.1}, SECOND_PRONOUN: {QUEUE: 0.9}}
        return [Prediction(tasks[0].document, clusters, scores, scores, [clusters], 2, antecedents)]


def test_model_reads_equal_placeholders_for_equal_code():
    Resolver(engine := FixedEngine())(TEXT)
    assert engine.words[0] == engine.words[10] != engine.words[3]
    assert engine.words[0].isalpha()


def test_result_omits_placeholders_and_their_mentions():
    result = Resolver(FixedEngine())(TEXT, markup="markdown")
    assert result.prediction.document.sentences == [
        ["feeds", "the", "queue", "."],
        ["It", "fills", "it", "with", "."],
    ]
    assert [[mention.text for mention in cluster] for cluster in result.clusters] == [["the `b` queue", "it"]]
    assert result.prediction.antecedent_probabilities == {(4, 4): {(1, 2): 0.1}, (6, 6): {(1, 2): 0.9}}
    assert result.prediction.passes == [result.prediction.clusters]
    assert result.unread_words == 1
    assert result.resolved.startswith("`a` feeds the `b` queue. It fills")
