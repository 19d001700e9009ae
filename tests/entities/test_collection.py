import json
import pickle
import random
from dataclasses import replace
from itertools import combinations

import pytest

from coref_g2gt import InputError, Result
from coref_g2gt.entities.collection import link_entities
from scripts.default_model.measure_entities import count_cross_document_pairs
from tests.entities.helpers import build_typed_result
from tests.helpers import build_annotated_result

DOCUMENTS = {
    "goal": (
        "[1 Ivo Lund] scored in [2 the cup final]. [1 He] thanked [3 the goalkeeper].",
        ["person", "event", "person"],
    ),
    "trial": (
        "[1 Judge Carl Lund] opened [2 the fraud trial]. [1 He] warned [3 the jury].",
        ["person", "event", "person"],
    ),
    "injury": (
        "So [1 Lund] missed [2 the cup final], like [3 the goalkeeper].",
        ["person", "event", "person"],
    ),
    "verdict": (
        "So [1 Lund] ended [2 the fraud trial] and thanked [3 the jury].",
        ["person", "event", "person"],
    ),
    "city": ("We flew to [1 Lund] from [2 Oslo].", ["place", "place"]),
    "trade": ("So [1 the World Trade Organization] met in [2 Oslo].", ["organization", "place"]),
    "talks": ("So [1 the WTO] ended [2 the trade talks] in [3 Oslo].", ["organization", "event", "place"]),
}


def link_documents(keys):
    return link_entities(build_typed_result(*DOCUMENTS[key], id=key) for key in keys)


def get_document_ids(entities):
    return {entity.entity_id: sorted({mention.id for mention in entity.mentions}) for entity in entities}


def test_names_types_and_contexts_decide_the_links():
    entities = [entity for entity in link_documents(DOCUMENTS) if entity.aliases]
    assert get_document_ids(entities) == {
        "ivo-lund": ["goal", "injury"],
        "carl-lund": ["trial", "verdict"],
        "lund": ["city"],
        "oslo": ["city", "talks", "trade"],
        "world-trade-organization": ["talks", "trade"],
    }


@pytest.mark.parametrize("seed", range(5))
def test_ids_do_not_depend_on_document_order(seed):
    entities = link_documents(random.Random(seed).sample(list(DOCUMENTS), len(DOCUMENTS)))
    assert list(get_document_ids(entities).items()) == list(
        get_document_ids(link_documents(DOCUMENTS)).items()
    )
    assert len(get_document_ids(entities)) == len(entities)


def test_unclustered_name_is_included_in_records_and_rows():
    result = build_annotated_result("We met [1 Dr. Ana Lund].")
    prediction = replace(result.prediction, clusters=[], confidences={}, passes=[[]])
    entities = link_entities([replace(result, prediction=prediction)])
    fields = {"entity_id": "ana-lund", "name": "Ana Lund", "entity_type": None}
    mention = {
        "document_index": 0, "id": None, "start_char": 7, "end_char": 19, "text": "Dr. Ana Lund",
        "kind": "name", "confidence": 1.0, "cluster_index": None,
    }  # fmt: skip
    assert entities.to_records() == [fields | {"aliases": ["Dr. Ana Lund"], "mentions": [mention]}]
    assert entities.to_rows() == [fields | {"aliases": "Dr. Ana Lund"} | mention]


def test_empty_and_invalid_collections():
    assert len(link_entities([])) == len(link_entities([build_annotated_result("")])) == 0
    with pytest.raises(InputError, match=r"results\[0\] must be a Result, got str"):
        link_entities(["text"])


@pytest.mark.parametrize(
    ("mentions", "expected"),
    [
        (["Bhutto", "Benazir Bhutto", "Bhutto"], "Benazir Bhutto"),
        (["the Chief Justice", "Ivo Lund", "the Chief Justice"], "Ivo Lund"),
        (["the President General Pervez Musharraf", "he"], "Pervez Musharraf"),
        (["Leeds Striker Ivo Lund", "Ivo Lund"], "Ivo Lund"),
        (["ANA LUND", "Ana Lund"], "Ana Lund"),
        (["Dr. Marsh", "she"], "Dr. Marsh"),
        (["the old ferry", "it"], "the old ferry"),
    ],
)
def test_cluster_name_is_the_clean_full_name(mentions, expected):
    text = " ".join(f"We saw [1 {mention}] there." for mention in mentions)
    assert build_typed_result(text, ["person"]).clusters[0].name == expected


def test_cluster_fields_survive_json_and_pickle():
    result = build_typed_result(
        "[1 Dr. Helen Marsh] left. [1 She] said [1 she] lost [1 her] key.", ["person"]
    )
    result = replace(result, prediction=replace(result.prediction, document_vector=(3, -4)))
    assert result.to_record()["entity_types"] == ["person"]
    for copy in (
        Result.from_json(json.loads(json.dumps(result.to_json()))),
        pickle.loads(pickle.dumps(result)),
    ):
        (cluster,) = copy.clusters
        assert (cluster.entity_type, cluster.aliases, cluster.pronouns) == (
            "person",
            ("Dr. Helen Marsh",),
            ("she", "her"),
        )
        assert copy.prediction.document_vector == (3, -4)
        assert pickle.loads(pickle.dumps(cluster)) == cluster


def test_resolver_links_a_collection(default_resolver):
    entities = default_resolver.link_entities(["Marit Olsen bought a ferry.", "We thanked Marit Olsen."])
    assert [mention.document_index for mention in entities[0].mentions] == [0, 1]
    assert entities[0].name == "Marit Olsen"


def test_pair_count_equals_enumeration():
    generator = random.Random(0)
    labels = [(generator.randrange(4), generator.randrange(3)) for _ in range(30)]
    expected = sum(
        first[0] != second[0] and first[1] == second[1] for first, second in combinations(labels, 2)
    )
    assert count_cross_document_pairs(labels) == expected
