import pytest
from allennlp.common import Params
from allennlp.data import DatasetReader

import coref_g2gt.plugin  # noqa: F401
from coref_g2gt.errors import InputError
from coref_g2gt.formats import read_documents
from tests.helpers import SAMPLE_CONLL_PATH


@pytest.mark.parametrize(("setting", "limit"), [("max_words", 30), ("max_sentences", 2)])
def test_long_documents_are_split_without_losing_words(setting, limit):
    reader = DatasetReader.from_params(Params({"type": "conll2012_words", setting: limit}))
    excerpts = [instance["source"].metadata for instance in reader.read(SAMPLE_CONLL_PATH)]
    documents = list(read_documents(SAMPLE_CONLL_PATH))
    assert len(excerpts) > len(documents)
    assert [sentence for excerpt in excerpts for sentence in excerpt.sentences] == [
        sentence for document in documents for sentence in document.sentences
    ]
    lengths = [len(excerpt.words if setting == "max_words" else excerpt.sentences) for excerpt in excerpts]
    assert max(lengths) <= limit
    start, end = excerpts[1].clusters[0][0]
    assert excerpts[1].words[start : end + 1] == ["Her"]


@pytest.mark.parametrize("setting", ["max_words", "max_sentences"])
def test_non_positive_limit_is_rejected(setting):
    with pytest.raises(InputError, match=f"{setting} must be at least 1, got 0"):
        DatasetReader.from_params(Params({"type": "conll2012_words", setting: 0}))
