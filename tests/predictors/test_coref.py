from allennlp.predictors import Predictor

from tests.commands.predict.helpers import OLSEN_MENTIONS, get_record_mentions
from tests.helpers import STORY_TEXT


def test_predictor_supports_allennlp_models_methods(overlap_archive_path):
    predictor = Predictor.from_path(overlap_archive_path)
    output = predictor.predict(document=STORY_TEXT)
    assert get_record_mentions(STORY_TEXT, output)[0] == OLSEN_MENTIONS
    assert predictor.predict_tokenized(output["document"])["clusters"] == output["clusters"]
    assert predictor.predict_batch_json([{"document": STORY_TEXT}]) == [output]
    assert "Marit Olsen painted" in predictor.coref_resolved(STORY_TEXT)
