import json
import random

import pytest

from coref_g2gt import Result
from coref_g2gt.task import Prediction
from tests.helpers import EDGE_CASE_WORDS, REPOSITORY_ROOT, build_annotated_result, generate_random_document

CASE_LINES = (REPOSITORY_ROOT / "tests/cases/rewrites.jsonl").read_text("utf-8").splitlines()
CASES = [tuple(json.loads(line).values()) for line in CASE_LINES] + [
    (
        "[1 Omar] bought [2 a kettle]. [1 He] liked [2 its] lid.",
        "Omar bought a kettle. Omar liked the kettle's lid.",
    ),
    ("[1 James] lost [1 his] hat.", "James lost James's hat."),
    ("[1 Farmers] say [1 their] cows are thin.", "Farmers say farmers' cows are thin."),
    ("[1 The children] ate [1 theirs].", "The children ate the children's."),
    ("[1 Mia] left. We thanked [1 her] warmly.", "Mia left. We thanked Mia warmly."),
    ("[1 Mia] left with [1 her] lovely dog.", "Mia left with Mia's lovely dog."),
    ("[1 Mia] loves [1 her] family.", "Mia loves Mia's family."),
    ("[1 Mia] asked, so we let [1 her] go.", "Mia asked, so we let Mia go."),
    ("[1 Mia] asked, so we gave [1 her] the key.", "Mia asked, so we gave Mia the key."),
    ("[1 Mia] asked, so we gave [1 her] [2 flowers].", "Mia asked, so we gave Mia flowers."),
    ("[1 Mia] says [1 she]'s tired.", "Mia says Mia is tired."),
    ("[1 Mia] says [1 she]'s never been there.", "Mia says Mia has never been there."),
    ("[1 Mia] says [1 she]'s finished the book.", "Mia says Mia has finished the book."),
    ("[1 Mia] said [1 she]'d go.", "Mia said Mia would go."),
    (
        "[1 The twins] say [1 they]\u2019ve lost [1 their] dog.",
        "The twins say the twins have lost the twins\u2019 dog.",
    ),
    (
        "[1 The harbour\r\nmaster] waved.\r\n[1 He] left.",
        "The harbour\r\nmaster waved.\r\nThe harbour master left.",
    ),
    ("[1 Ivo Lund, a pilot,] said [1 he] agreed.", "Ivo Lund, a pilot, said Ivo Lund agreed."),
    (
        "[1 The man who lost [1 his] hat] said [1 he] was cold.",
        "The man who lost the man's hat said the man was cold.",
    ),
    ("[1 Mia, Ivo and Lea] came. [1 They] ate.", "Mia, Ivo and Lea came. Mia, Ivo and Lea ate."),
    ("[1 My sister] rang, and [1 she] laughed.", "My sister rang, and my sister laughed."),
    ("[2 [1 His] sister] rang [1 Ivo], but [2 she] left.", "Ivo's sister rang Ivo, but Ivo's sister left."),
    ("When [1 she] woke, [1 Mia] ran.", "When Mia woke, Mia ran."),
    ("I use [1 eBay]. [1 It] is slow.", "I use eBay. eBay is slow."),
    ("[1 NASA] said [1 it] would wait.", "NASA said NASA would wait."),
    ("Prices [1 jumped]. [1 It] shocked us.", "Prices jumped. It shocked us."),
    ("[1 [2 Her] son] met [2 [1 his] mother].", "Her son met his mother."),
]


@pytest.mark.parametrize(("annotated_text", "expected"), CASES)
def test_resolved_text_replaces_pronouns(annotated_text, expected):
    assert build_annotated_result(annotated_text).resolved == expected


@pytest.mark.parametrize(
    ("annotated_text", "expected"),
    [
        ("[1 Acme] grew. [1 The company] sold [1 its] mill.", "Acme grew. Acme sold Acme's mill."),
        ("[1 Acme] grew, and [1 the company's] mill shut.", "Acme grew, and Acme's mill shut."),
        ("[1 A pilot] spoke. [1 Ivo] left.", "A pilot spoke. Ivo left."),
        ("[1 The pilot], [1 Ivo], left.", "The pilot, Ivo, left."),
        ("[1 Ivo] is [1 the pilot].", "Ivo is the pilot."),
        ("[1 Ivo] met [2 Mia]. Then [2 [1 his] sister] left.", "Ivo met Mia. Then Mia left."),
    ],
)
def test_rewrite_replaces_definite_noun_phrases(annotated_text, expected):
    assert build_annotated_result(annotated_text).rewrite(noun_phrases=True).text == expected


def test_edits_map_every_offset_to_original():
    edit_count = 0
    for seed in range(60):
        rng = random.Random(seed)
        sampled_texts = rng.sample([annotated_text for annotated_text, _ in CASES], 3)
        # A prefix keeps the texts' cluster numbers distinct.
        renumbered = (text.replace("[", f"[{number}") for number, text in enumerate(sampled_texts, 1))
        result = build_annotated_result("  ".join(renumbered))
        rewrite = result.rewrite(noun_phrases=bool(seed % 2))
        edit_count += len(rewrite.edits)
        restored_text = rewrite.text
        for edit in reversed(rewrite.edits):
            assert rewrite.text[edit.new_start : edit.new_end] == edit.text
            assert rewrite.to_original(edit.new_start, edit.new_end) == (edit.start, edit.end)
            restored_text = (
                restored_text[: edit.new_start]
                + result.text[edit.start : edit.end]
                + restored_text[edit.new_end :]
            )
        assert restored_text == result.text
        for offset, character in enumerate(rewrite.text):
            if not any(edit.new_start <= offset < edit.new_end for edit in rewrite.edits):
                assert result.text[slice(*rewrite.to_original(offset, offset + 1))] == character
    assert edit_count > 100


def test_random_clusters_give_ordered_disjoint_edits():
    vocabulary = (
        "the a he her it they them I you my 's 're are want do n't and of named , . ? \" Ivo Mia firm"
    )
    words = vocabulary.split()
    edit_count = 0
    for seed in range(300):
        document = generate_random_document(seed, words=words * 3 + EDGE_CASE_WORDS, allow_crossing=True)
        probabilities = dict.fromkeys(sorted(span for spans in document.clusters for span in spans), 0.9)
        prediction = Prediction(
            document, document.clusters, probabilities, probabilities, [document.clusters]
        )
        result = Result(" ".join(document.words), prediction, {})
        options = {"noun_phrases": True, "min_confidence": 0, "speaker_names": bool(seed % 3)}
        edits = result.rewrite(**options).edits
        offsets = [offset for edit in edits for offset in (edit.start, edit.end)]
        assert offsets == sorted(offsets)
        assert all(edit.text and 0 <= edit.confidence <= 1 for edit in edits)
        assert len(result.resolve_chunks([(len(result.text) // 2, len(result.text))], **options)) == 1
        edit_count += len(edits)
    assert edit_count > 100
