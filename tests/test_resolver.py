import itertools
import json
import random
from concurrent.futures import ThreadPoolExecutor

import pytest

import coref_g2gt
from coref_g2gt import InputError, Resolver
from coref_g2gt.document import Document
from coref_g2gt.formats import jsonlines, read_documents
from coref_g2gt.results.html_report import PAGE_FOOTER
from coref_g2gt.task import Prediction
from tests.helpers import (
    REPOSITORY_ROOT,
    SAMPLE_CONLL_PATH,
    STORY_TEXT,
    build_annotated_result,
    get_mention_texts,
    mark_slow,
)

EDGE_CASES = {
    case["id"]: case["input"]
    for case in map(json.loads, (REPOSITORY_ROOT / "tests/cases/edge_cases.jsonl").read_text().splitlines())
}
CASES_WITHOUT_CLUSTERS = ("empty", "blank", "one-word", "two-tokens", "no-coreference")
TEXTS = [
    build_annotated_result(line).text
    for line in (REPOSITORY_ROOT / "tests/cases/sentences.txt").read_text().splitlines()
]
WORDS = ["Lea", "met", "Paul", "and", "she", "thanked", "him", "."]

parametrize_architectures = pytest.mark.parametrize(
    "name", ["g2gt_truncated", "g2gt_overlap", "g2gt_light", "coarse_to_fine", *mark_slow("g2gt_reduced")]
)


def get_mentions(result):
    return [mention for cluster in result.clusters for mention in cluster]


def assert_well_formed(result):
    """Check that the mentions are unique and consistent with the text. An empty result passes."""
    mentions = get_mentions(result)
    assert len({(mention.first_word, mention.last_word) for mention in mentions}) == len(mentions)
    for mention in mentions:
        assert mention.text == result.text[mention.start_char : mention.end_char]
        assert mention.text.startswith(result.words[mention.first_word])
        assert mention.text.endswith(result.words[mention.last_word])
        assert 0 <= mention.confidence <= 1


@pytest.mark.parametrize("name", [name for name in EDGE_CASES if not name.startswith("wrong")])
def test_edge_case_result_is_well_formed(default_resolver, name):
    result = default_resolver(EDGE_CASES[name])
    assert bool(result.clusters) == (name not in CASES_WITHOUT_CLUSTERS)
    assert_well_formed(result)


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("ends-in-mention", [["Nadia", "her"]]),
        ("double-spaces", [["Omar", "He", "he"], ["a kettle", "it"]]),
        ("hard-wrapped", [["The harbour master", "his", "he"]]),
        ("markup", [["Ravi", "he"]]),
        ("empty-token", [["Ana", "She"]]),
        ("dialogue", [["I", "You"], ["your", "me"]]),
        ("given-mentions", [["Lea", "she"], ["Paul", "him"]]),
    ],
)
def test_edge_case_has_expected_clusters(default_resolver, name, expected):
    assert get_mention_texts(default_resolver(EDGE_CASES[name])) == expected


@pytest.mark.parametrize(("name", "message"), [("wrong-key", "'sentences'"), ("wrong-type", "a string")])
def test_invalid_edge_case_reports_cause(default_resolver, name, message):
    with pytest.raises(InputError, match=message):
        default_resolver(EDGE_CASES[name])


@pytest.mark.parametrize("seed", range(10))
def test_whitespace_and_quote_style_do_not_affect_prediction(default_resolver, seed):
    rng = random.Random(seed)
    text = " ".join([*rng.sample(TEXTS, 5), "\"I'm late,\" said Ingrid. Ingrid's bus hadn't come."])
    quotes = itertools.cycle("\u201c\u201d")
    substitutions = {
        " ": lambda: rng.choice([" ", "  ", "\n", "\r\n", "\t", "\u00a0", " \n  "]),
        "'": lambda: "\u2019",
        '"': lambda: next(quotes),
    }
    result = default_resolver(
        "\ufeff "
        + "".join(substitutions[char]() if char in substitutions else char for char in text)
        + "\r\n"
    )
    assert_well_formed(result)
    assert result.prediction.confidences == default_resolver(text).prediction.confidences != {}


def test_random_characters_produce_well_formed_results(default_resolver):
    special_characters = " \n\r\x00\ud800\u200b\u202e\u0301\U0001f389\u674e\"'()<&."
    fragments = [*STORY_TEXT.split(), *special_characters, " ", "\n\n", "[SEP]"]
    mention_count = 0
    for seed in range(20):
        rng = random.Random(seed)
        text = "".join(rng.choice(fragments) + " " * rng.randrange(2) for _ in range(rng.randrange(200)))
        result = default_resolver(text)
        assert_well_formed(result)
        assert result.text == text
        assert result.to_html().endswith(PAGE_FOOTER)
        rewrite = result.rewrite()
        assert (rewrite.text != text) == bool(rewrite.edits)
        mention_count += len(get_mentions(result))
    assert mention_count > 20


def test_result_is_independent_of_batch_and_concurrent_calls(default_resolver):
    texts = [*TEXTS, " ".join(TEXTS * 2), ""]
    expected = [default_resolver(text).to_json() for text in texts]
    assert any(record["clusters"] for record in expected)
    for batch_size in (1, 7, 64):
        assert [
            result.to_json() for result in default_resolver.pipe(texts, batch_size=batch_size)
        ] == expected
    with ThreadPoolExecutor(4) as pool:
        assert [result.to_json() for result in pool.map(default_resolver, texts)] == expected


def test_pipe_is_lazy_and_shows_progress_only_on_request(default_resolver, capfd):
    results = default_resolver.pipe(itertools.cycle(TEXTS), batch_size=4)
    assert [result.text for result in itertools.islice(results, 6)] == TEXTS[:6]
    assert capfd.readouterr() == ("", "")
    list(default_resolver.pipe(TEXTS[:2], progress=True))
    assert "2/2" in capfd.readouterr().err


def test_pipe_raises_or_yields_error_at_invalid_item(default_resolver):
    items = [TEXTS[0], 17, {"document": "Hi.", "conventions": "none"}, TEXTS[1]]
    result_types = [type(result) for result in default_resolver.pipe(items, errors="yield")]
    assert result_types == [coref_g2gt.Result, InputError, InputError, coref_g2gt.Result]
    results = default_resolver.pipe(items)
    assert next(results).text == TEXTS[0]
    with pytest.raises(InputError, match=r"item 1: .* got int 17"):
        next(results)


class RecordingEngine:
    """An engine that predicts no clusters and records the size of each non-empty batch."""

    def __init__(self):
        self.batch_sizes = []

    def predict(self, tasks):
        self.batch_sizes += [len(tasks)] if tasks else []
        return [Prediction(task.document, [], {}, {}, [[]]) for task in tasks]


def test_pipe_limits_item_count_and_word_count_of_batches():
    engine = RecordingEngine()
    items = [[WORDS]] * 3 + [[["word"] * 20_000]] * 2 + [[WORDS]]
    assert len(list(Resolver(engine).pipe(items, batch_size=3))) == 6
    assert engine.batch_sizes == [3, 2, 1]


def test_pipe_with_batch_size_one_does_not_prefetch():
    items = iter([["first"], ["second"]])
    assert next(Resolver(RecordingEngine()).pipe(items, batch_size=1)).words == ["first"]
    assert next(items) == ["second"]


def test_pipe_yields_pending_results_before_iterator_exception():
    def generate_items():
        yield from [WORDS] * 3
        raise ConnectionError

    results = Resolver(RecordingEngine()).pipe(generate_items(), batch_size=2)
    assert [next(results).words for _ in range(3)] == [WORDS] * 3
    with pytest.raises(ConnectionError):
        next(results)


@pytest.mark.parametrize(
    ("items", "options", "message"),
    [
        ("Hi.", {}, "got a single str"),
        (Document(WORDS, [0]), {}, "got a single Document"),
        ([], {"errors": "ignore"}, "errors must be .* got 'ignore'"),
        ([], {"batch_size": 0}, "batch_size must be at least 1, got 0"),
        ([], {"threshold": 2}, "'threshold' must be .* got 2"),
    ],
)
def test_pipe_rejects_invalid_arguments_before_iteration(items, options, message):
    with pytest.raises(InputError, match=message):
        Resolver(RecordingEngine()).pipe(items, **options)


def test_document_item_matches_equivalent_record(default_resolver):
    document = next(read_documents(SAMPLE_CONLL_PATH))
    expected = default_resolver(json.loads(jsonlines.format_document(document))).to_json()
    assert expected["clusters"]
    assert default_resolver(document).to_json() == expected
    assert [result.to_json() for result in default_resolver.pipe([document])] == [expected]


def test_known_clusters_are_preserved_and_extended(default_resolver):
    words = ["Lea", "met", "Mia", ".", "She", "smiled", "and", "shook", "her", "head", "."]
    for antecedent in ((0, 0), (2, 2)):
        result = default_resolver(words, known_clusters=[[antecedent, (4, 4)]])
        assert result.prediction.clusters == [[antecedent, (4, 4), (8, 8)]]


def test_character_mentions_may_split_words(default_resolver):
    result = default_resolver(
        "Ask @Lea_K when she is back.", char_mentions=[(5, 8), (16, 19)], singletons=True
    )
    assert [text for cluster in get_mention_texts(result) for text in cluster] == ["Lea", "she"]
    result = default_resolver("Then @Lea said that she was back.", char_mentions=[(6, 9), (20, 23)])
    assert get_mention_texts(result) == [["Lea", "she"]]


def test_threshold_removes_low_confidence_mentions(default_resolver):
    text = " ".join(TEXTS)
    unfiltered, filtered = (
        default_resolver(text, threshold=value).prediction.confidences for value in (0, 0.9)
    )
    assert set(filtered) < set(unfiltered)
    assert min(filtered.values()) >= 0.9


@parametrize_architectures
def test_architecture_supports_options(train_fixture_model, name):
    resolver = coref_g2gt.load(train_fixture_model(name), device="cpu")
    result = resolver(STORY_TEXT)
    assert_well_formed(result)
    assert result.clusters and not resolver("").clusters
    mentions = [(0, 0), (2, 2), (4, 4), (6, 6)]
    clusters = resolver(WORDS, mentions=mentions, singletons=True).prediction.clusters
    assert sorted(span for spans in clusters for span in spans) == mentions
    assert resolver([WORDS, WORDS], speakers=["Kofi", "Marta"]).words == WORDS * 2
    # A threshold between the extreme confidences must remove some mentions and keep others.
    confidences = result.prediction.confidences
    threshold = (min(confidences.values()) + max(confidences.values())) / 2
    filtered_confidences = resolver(STORY_TEXT, threshold=threshold).prediction.confidences
    assert set(filtered_confidences) < set(confidences)
    assert min(filtered_confidences.values()) >= threshold
    with pytest.raises(InputError, match="conventions"):
        resolver(STORY_TEXT, conventions="litbank")
    if name == "coarse_to_fine":
        with pytest.raises(InputError, match="G2GT"):
            resolver(WORDS, known_clusters=[[(0, 0), (6, 6)]])
    else:
        clusters = resolver(WORDS, known_clusters=[[(0, 0), (6, 6)]]).prediction.clusters
        assert {(0, 0), (6, 6)} <= set(clusters[0])
