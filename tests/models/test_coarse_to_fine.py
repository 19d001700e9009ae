"""Tests of the baseline, with allennlp-models' `coref` as the oracle."""

import json

import pytest
import torch
from allennlp.common import Params
from allennlp.data import Batch, DatasetReader, Vocabulary
from allennlp.models import Model
from allennlp_models.coref import ConllCorefReader

import coref_g2gt.plugin  # noqa: F401
from coref_g2gt.document import Document, find_crossing_spans, normalise_clusters
from coref_g2gt.graph.coref_graph import CorefGraph
from coref_g2gt.task import Task
from tests.helpers import (
    REGULAR_WORDS,
    SAMPLE_CONLL_PATH,
    STORY_TEXT,
    TINY_BERT,
    generate_random_document,
    get_cli_error,
    run_cli,
)

MAX_SPAN_WIDTH = 4
FEATURE_SIZE = 3
HIDDEN_SIZE = 10
EMBEDDING_SIZE = 6
STATE_SIZE = 8
SPAN_SIZE = 2 * STATE_SIZE + FEATURE_SIZE + EMBEDDING_SIZE
EMBEDDER_CONFIG = {"token_embedders": {"tokens": {"type": "embedding", "embedding_dim": EMBEDDING_SIZE}}}
LSTM_CONFIG = {
    "type": "lstm",
    "input_size": EMBEDDING_SIZE,
    "hidden_size": STATE_SIZE // 2,
    "bidirectional": True,
}
PARAMETER_PREFIX_MAP = {
    "_text_field_embedder": "embedder",
    "_context_layer": "context_layer",
    "_mention_feedforward._module._linear_layers.0": "ranker.mention_scorer.first",
    "_mention_feedforward._module._linear_layers.1": "ranker.mention_scorer.hidden.0",
    "_mention_scorer._module": "ranker.mention_scorer.last",
    "_antecedent_feedforward._module._linear_layers.0": "ranker.pair_scorer.first",
    "_antecedent_feedforward._module._linear_layers.1": "ranker.pair_scorer.hidden.0",
    "_antecedent_scorer._module": "ranker.pair_scorer.last",
    "_endpoint_span_extractor._span_width_embedding": "ranker.span_vectors.width_embedding",
    "_attentive_span_extractor._global_attention._module": "ranker.span_vectors.head_scorer",
    "_distance_embedding.weight": "ranker.pair_embeddings.distance",
    "_coarse2fine_scorer": "ranker.coarse",
    "_span_updating_gated_sum._gate": "ranker.gate",
}


def convert_parameter_name(name):
    (prefix,) = (prefix for prefix in PARAMETER_PREFIX_MAP if name.startswith(prefix))
    return PARAMETER_PREFIX_MAP[prefix] + name.removeprefix(prefix)


def build_model(vocab, **config):
    return Model.from_params(Params(json.loads(json.dumps(config))), vocab=vocab).eval()


def build_oracle_config(layer_count, coarse_to_fine, rounds):
    feedforward = {"num_layers": layer_count, "hidden_dims": HIDDEN_SIZE, "activations": "relu"}
    return {
        "type": "coref",
        "text_field_embedder": EMBEDDER_CONFIG,
        "context_layer": LSTM_CONFIG,
        "mention_feedforward": feedforward | {"input_dim": SPAN_SIZE},
        "antecedent_feedforward": feedforward | {"input_dim": 3 * SPAN_SIZE + FEATURE_SIZE},
        "feature_size": FEATURE_SIZE,
        "max_span_width": MAX_SPAN_WIDTH,
        "spans_per_word": 0.4,
        "max_antecedents": 12,
        "coarse_to_fine": coarse_to_fine,
        "inference_order": rounds,
    }


def build_baseline_config(**ranker):
    ranker = {
        "hidden_size": HIDDEN_SIZE,
        "feature_size": FEATURE_SIZE,
        "max_span_width": MAX_SPAN_WIDTH,
        "max_antecedents": 12,
    } | ranker
    return {
        "type": "coarse_to_fine",
        "embedder": EMBEDDER_CONFIG,
        "context_layer": LSTM_CONFIG,
        "ranker": ranker,
        "precision": "fp32",
    }


def build_oracle_batch(document):
    instance = ConllCorefReader(MAX_SPAN_WIDTH).text_to_instance(document.sentences, document.clusters)
    vocab = Vocabulary.from_instances([instance])
    batch = Batch([instance])
    batch.index_instances(vocab)
    return vocab, batch.as_tensor_dict()


@pytest.mark.parametrize(
    ("layer_count", "coarse_to_fine", "rounds"), [(1, True, 2), (2, True, 3), (2, False, 1)]
)
def test_scores_clusters_and_gradients_equal_allennlp_models(
    monkeypatch, layer_count, coarse_to_fine, rounds
):
    # Distinct words prevent tied scores, and 500 words fill several blocks of spans and pairs.
    document = generate_random_document(2, 500, [f"w{number}" for number in range(100_000)])
    vocab, batch = build_oracle_batch(document)
    oracle = build_model(vocab, **build_oracle_config(layer_count, coarse_to_fine, rounds))
    for parameter in oracle.parameters():
        torch.nn.init.normal_(parameter, std=0.4)
    ranker_settings = {"hidden_layers": layer_count, "coarse_to_fine": coarse_to_fine, "rounds": rounds}
    baseline = build_model(
        vocab,
        **build_baseline_config(speaker=False, allow_crossing=True, scalar_gate=True, **ranker_settings),
    )
    baseline.load_state_dict(
        {convert_parameter_name(name): value for name, value in oracle.state_dict().items()}
    )
    monkeypatch.setattr("coref_g2gt.modules.coarse_to_fine.antecedent_pruning._MENTIONS_PER_BLOCK", 7)
    recorded_scores, compute_scores = [], oracle._compute_coreference_scores

    def record_scores(*args):
        recorded_scores.append(compute_scores(*args))
        return recorded_scores[-1]

    monkeypatch.setattr(oracle, "_compute_coreference_scores", record_scores)

    expected = oracle(**batch)
    ranking = baseline.rank_antecedents(document, batch["text"])
    assert list(map(list, ranking.spans)) == expected["top_spans"][0].tolist()
    # Both models keep the same antecedents, but in different orders.
    expected_scores = recorded_scores[-1][0].masked_fill(recorded_scores[-1][0] < -1e30, -torch.inf)
    torch.testing.assert_close(
        ranking.scores.sort().values, expected_scores.sort().values, atol=1e-3, rtol=1e-4
    )
    clusters = [cluster for cluster in ranking.to_graph().clusters if len(cluster) > 1]
    assert clusters == normalise_clusters(oracle.make_output_human_readable(expected)["clusters"][0]) != []

    loss = ranking.compute_loss(CorefGraph.from_clusters(document.clusters))
    torch.testing.assert_close(loss, expected["loss"], atol=1e-2, rtol=1e-4)
    (loss + expected["loss"]).backward()
    for name, parameter in oracle.named_parameters():
        torch.testing.assert_close(
            baseline.get_parameter(convert_parameter_name(name)).grad, parameter.grad, atol=2e-2, rtol=1e-3
        )


def test_default_ranker_excludes_crossing_spans_and_uses_speaker_and_genre():
    document = generate_random_document(2, 60, REGULAR_WORDS)
    vocab, batch = build_oracle_batch(document)
    model = build_model(vocab, **build_baseline_config(genres=["bc", "nw"]))
    for parameter in model.parameters():
        torch.nn.init.normal_(parameter, std=0.4)

    def compute_scores(speakers, key):
        ranking = model.rank_antecedents(
            Document(document.words, document.sentence_starts, speakers, key=key), batch["text"]
        )
        assert len(ranking.spans) > 1
        assert not find_crossing_spans(ranking.spans)
        return ranking.scores

    assert torch.equal(compute_scores(["A"] * 60, "bc/x"), compute_scores(["B"] * 60, "bc/y"))
    assert not torch.equal(compute_scores(["A"] * 60, "bc/x"), compute_scores(["A", "B"] * 30, "bc/x"))
    assert not torch.equal(compute_scores(["A"] * 60, "bc/x"), compute_scores(["A"] * 60, "nw/x"))


def test_by_sentence_runs_lstm_on_each_sentence_separately(monkeypatch):
    document = Document(REGULAR_WORDS, [0, 3])
    vocab, batch = build_oracle_batch(document)
    model = build_model(vocab, **build_baseline_config(), by_sentence=True)
    monkeypatch.setattr(model.ranker, "forward", lambda document, states, *_: states)
    embedded = model.embedder(batch["text"])
    expected = torch.cat([model.context_layer(sentence, None)[0] for sentence in embedded.split([3, 7], 1)])
    torch.testing.assert_close(model.rank_antecedents(document, batch["text"]), expected)


@pytest.mark.parametrize("words", [[], [""], ["Rain", "fell"]])
def test_minimal_document_has_no_clusters_and_zero_loss(words):
    vocab, _ = build_oracle_batch(generate_random_document(0, 9, REGULAR_WORDS))
    model = build_model(vocab, **build_baseline_config())
    reader = DatasetReader.from_params(Params({"type": "conll2012_words", "token_indexers": {"tokens": {}}}))
    instance = reader.text_to_instance(Document(words, [0]))
    assert model.predict([Task(instance["source"].metadata)], reader)[0].clusters == []
    instance.index_fields(vocab)
    loss = model.train()(**Batch([instance]).as_tensor_dict())["loss"]
    loss.backward()
    assert loss == 0


def test_scoring_excerpts_is_rejected(tmp_path):
    overrides = '{"validation_dataset_reader.max_words": 30}'
    error = get_cli_error("train", "fixtures/coarse_to_fine.jsonnet", "-s", tmp_path, "-o", overrides)
    assert "scoring requires whole documents" in error


def test_upstream_coref_model_trains_and_predicts(tmp_path):
    transformer = {"type": "pretrained_transformer_mismatched", "model_name": TINY_BERT, "max_length": 32}
    model = build_oracle_config(1, True, 2) | {
        "text_field_embedder": {"token_embedders": {"tokens": transformer}},
        "context_layer": LSTM_CONFIG | {"input_size": 128},
    }
    model["mention_feedforward"]["input_dim"] += 128 - EMBEDDING_SIZE
    model["antecedent_feedforward"]["input_dim"] += 3 * (128 - EMBEDDING_SIZE)
    config = {
        "dataset_reader": {
            "type": "coref",
            "max_span_width": MAX_SPAN_WIDTH,
            "token_indexers": {"tokens": transformer},
        },
        "train_data_path": str(SAMPLE_CONLL_PATH),
        "model": model,
        "data_loader": {"batch_size": 1},
        "trainer": {"num_epochs": 1, "optimizer": "huggingface_adamw"},
    }
    (tmp_path / "config.json").write_text(json.dumps(config))
    (tmp_path / "in.jsonl").write_text(json.dumps({"document": STORY_TEXT}))
    run_cli("train", tmp_path / "config.json", "-s", tmp_path / "run")
    run_cli(
        "predict", tmp_path / "run/model.tar.gz", tmp_path / "in.jsonl", "--output-file", tmp_path / "out"
    )
    assert json.loads((tmp_path / "out").read_text())["document"][:2] == ["Marit", "Olsen"]
