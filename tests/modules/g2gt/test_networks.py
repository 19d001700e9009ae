"""Properties of the architectures that hold for random weights."""

import random
import weakref
from dataclasses import replace
from functools import partial

import pytest
import torch

from coref_g2gt.document import Document, find_crossing_spans
from coref_g2gt.errors import InputError
from coref_g2gt.graph.constraints import MentionConstraints
from coref_g2gt.graph.coref_graph import CorefGraph
from coref_g2gt.inference.network_engine import NetworkEngine
from coref_g2gt.modules.g2gt.config import CandidateConfig, DetectorWindowConfig, ShallowRefinerConfig
from coref_g2gt.modules.g2gt.linker import LinkerConfig
from coref_g2gt.modules.g2gt.network import NetworkComponents
from coref_g2gt.modules.g2gt.pair_features import PAIR_FEATURE_GROUPS
from coref_g2gt.modules.g2gt.reduced_network import ReducedNetwork
from coref_g2gt.modules.g2gt.windowed_networks import OverlapNetwork, TruncatedNetwork
from coref_g2gt.modules.layers.encoder import GraphEncoder, InputFeatureConfig
from coref_g2gt.modules.layers.gradient_accumulation import accumulate_loss_gradients
from coref_g2gt.modules.layers.transformer import ComputeConfig
from coref_g2gt.task import Task
from coref_g2gt.text.word_pieces import TokenizedBatch
from tests.helpers import REGULAR_WORDS, generate_random_document

WINDOW_SIZE = 40
SHALLOW_REFINER_CONFIG = ShallowRefinerConfig(size=8, layers=1, heads=2)
ARCHITECTURES = {
    "truncated": TruncatedNetwork,
    "overlap": OverlapNetwork,
    "reduced": partial(ReducedNetwork, soft_target=0),
    "reduced, mention nodes": partial(ReducedNetwork, soft_target=0, nodes="mentions"),
    "reduced, shallow": partial(ReducedNetwork, soft_target=0, shallow_refiner=SHALLOW_REFINER_CONFIG),
    "reduced, all options": partial(
        ReducedNetwork,
        soft_target=0,
        joint=True,
        nodes="mentions",
        shallow_refiner=SHALLOW_REFINER_CONFIG,
        detector_windows=DetectorWindowConfig(WINDOW_SIZE, overlap=0, at_sentences=True),
    ),
}
parametrize_architectures = pytest.mark.parametrize("name", ARCHITECTURES)


@pytest.fixture
def build_network(tiny_encoder_assets):
    """Build a random network that detects and links many candidates, and whose graph affects its output."""
    encoder_config = replace(
        tiny_encoder_assets.config, hidden_size=16, feedforward_size=16, max_positions=WINDOW_SIZE
    )

    def build_network(name, compute_config=None, iterations=3, **component_options):
        compute_config = compute_config or ComputeConfig("fp32")
        torch.manual_seed(0)
        encoder_factory = partial(
            GraphEncoder,
            encoder_config,
            compute_config,
            input_features=InputFeatureConfig(True, True, conventions=["a", "b"]),
        )
        component_options = {
            "candidate_config": CandidateConfig(threshold=0),
            "linker_config": LinkerConfig([*PAIR_FEATURE_GROUPS, "entity"], 0.3),
        } | component_options
        network = ARCHITECTURES[name](
            NetworkComponents(
                encoder_factory, iterations=iterations, compute_config=compute_config, **component_options
            ),
            WINDOW_SIZE,
        )
        for key, parameter in network.named_parameters():
            if "relation_" in key or "features" in key:
                torch.nn.init.normal_(parameter, std=2)
        return network

    return build_network


@pytest.fixture
def build_example(tiny_encoder_assets):
    def build_example(length, seed=1):
        document = generate_random_document(seed, length, REGULAR_WORDS)
        pieces = tiny_encoder_assets.tokenizer(document)
        return pieces, CorefGraph.from_clusters(pieces.to_piece_clusters(document.clusters))

    return build_example


@pytest.fixture
def predict_document(tiny_encoder_assets):
    def predict_document(network, document, **options):
        return NetworkEngine(network.eval(), tiny_encoder_assets.tokenizer, False).predict(
            [Task(document, **options)]
        )[0]

    return predict_document


def compute_gradients(network, loss):
    network.zero_grad()
    loss.backward()
    return {
        key: torch.zeros_like(parameter) if parameter.grad is None else parameter.grad
        for key, parameter in network.named_parameters()
    }


@parametrize_architectures
def test_predictions_are_well_formed(build_network, predict_document, name):
    network = build_network(name).eval()
    has_link_near_end = False
    for seed in range(12):
        document = generate_random_document(seed, [1, 2, 30, 300][seed % 4])
        result = predict_document(network, document)
        spans = [span for cluster in result.clusters for span in cluster]
        assert result.candidates
        assert len(spans) == len(set(spans))
        assert set(spans) <= set(result.candidates)
        assert all(0 <= start <= end < len(document.words) for start, end in result.candidates)
        assert all(len(cluster) > 1 and not find_crossing_spans(cluster) for cluster in result.clusters)
        assert name == "truncated" or not result.unread_words
        has_link_near_end |= any(start > 280 for start, _ in spans)
    assert has_link_near_end == (name != "truncated")


@parametrize_architectures
@pytest.mark.parametrize("words", [[], ["Rain"], ["Snow", "fell", "."]])
@pytest.mark.parametrize("threshold", [0, 0.9])
def test_documents_without_clusters_or_candidates_are_handled(
    build_network, predict_document, tiny_encoder_assets, name, words, threshold
):
    network = build_network(name, candidate_config=CandidateConfig(threshold))
    pieces = tiny_encoder_assets.tokenizer(Document(words, [0]))
    loss = accumulate_loss_gradients(network.compute_losses(pieces, CorefGraph()), network)
    assert all(gradient.isfinite().all() for gradient in compute_gradients(network, loss).values())
    assert (loss > 0) == bool(words)
    assert bool(predict_document(network, Document(words, [0])).candidates) == (
        bool(words) and threshold == 0
    )


@pytest.mark.parametrize("name", ["reduced", "reduced, mention nodes", "reduced, shallow"])
@pytest.mark.parametrize("threshold", [0, 0.9])
def test_gold_mention_fallback_compensates_for_an_untrained_detector(
    build_network, build_example, name, threshold
):
    network = build_network(name, candidate_config=CandidateConfig(threshold, per_word=0.01), iterations=2)
    pieces, gold = build_example(150)

    def compute_candidate_recall():
        candidates = set()
        with network.nodes.linker.register_forward_pre_hook(
            lambda _, inputs: candidates.update(inputs[1].candidates.spans)
        ):
            list(network.compute_losses(pieces, gold))
        return len(candidates & set(gold.mentions)) / len(gold.mentions)

    assert compute_candidate_recall() >= 0.5
    network.detector.use_gold_mention_fallback = False
    assert compute_candidate_recall() < 0.25


@pytest.mark.parametrize("name", ["reduced", "reduced, mention nodes"])
@pytest.mark.parametrize("disable_fallback", [False, True])
def test_refiner_collapses_only_without_the_gold_mention_fallback(
    build_network, predict_document, tiny_encoder_assets, name, disable_fallback
):
    network = build_network(name, iterations=2, linker_config=LinkerConfig())
    if disable_fallback:
        network.detector.use_gold_mention_fallback = False
    words = random.Random(1).choices(["the", "painted", "."], k=36)
    words[1::6] = ["Kofi", "ferry"] * 3
    document = Document(words, [0])
    pieces = tiny_encoder_assets.tokenizer(document)
    clusters = [[(index, index) for index in range(start, len(words), 12)] for start in (1, 7)]
    gold = CorefGraph.from_clusters(pieces.to_piece_clusters(clusters))

    def measure_prediction():
        """Return the mean cosine distance between refiner states, and the clusters, without gold mentions."""
        states = []
        with network.nodes.linker.register_forward_pre_hook(lambda _, inputs: states.append(inputs[0])):
            prediction = predict_document(network, document)
        directions = torch.nn.functional.normalize(states[0], dim=1)
        return 1 - (directions @ directions.T).mean().item(), prediction.clusters

    initial_distance, _ = measure_prediction()
    network.train()
    optimizer = torch.optim.Adam(network.nodes.parameters(), lr=0.01)  # The detector stays untrained.
    for _ in range(12):
        optimizer.zero_grad()
        sum(network.compute_losses(pieces, gold)).backward()
        optimizer.step()
    distance, predicted_clusters = measure_prediction()
    if disable_fallback:
        assert distance < 0.4 * initial_distance
        assert not predicted_clusters
    else:
        assert distance > 0.4 * initial_distance
        assert predicted_clusters


@parametrize_architectures
def test_accumulated_and_checkpointed_gradients_match_standard_backward(build_network, build_example, name):
    pieces, gold = build_example(150)
    reference_network = build_network(name)
    expected = compute_gradients(reference_network, 0.5 * sum(reference_network.compute_losses(pieces, gold)))
    # The reduced architectures' first encoder never receives a graph.
    prefix = "nodes.refiner." if name.startswith("reduced") else "encoder."
    relation_keys = [key for key in expected if key.startswith(prefix) and "relation_" in key]
    assert len(relation_keys) >= 2
    assert [key for key in relation_keys if not expected[key].any()] == []
    for checkpointing in (False, True):
        network = build_network(name, ComputeConfig("fp32", checkpointing))
        actual = compute_gradients(
            network, 0.5 * accumulate_loss_gradients(network.compute_losses(pieces, gold), network)
        )
        torch.testing.assert_close(actual, expected, atol=1e-3, rtol=1e-3)


@parametrize_architectures
def test_documents_in_a_batch_are_independent(build_network, build_example, name):
    network = build_network(name, iterations=2 if "all options" in name else 3).eval()
    documents, gold_graphs = zip(*(build_example(length, length) for length in (50, 3, 170, 20)), strict=True)
    batch = TokenizedBatch.concatenate(documents)
    starts = [document.piece_range.start for document in batch.document_slices]
    batch_loss = sum(network.compute_losses(batch, CorefGraph.concatenate_graphs(gold_graphs, starts)))
    separate_loss = sum(
        loss for pair in zip(documents, gold_graphs, strict=True) for loss in network.compute_losses(*pair)
    )
    torch.testing.assert_close(batch_loss, separate_loss, rtol=1e-4, atol=1e-3)
    network.iterations = 3
    graphs = [network.predict(pieces, MentionConstraints()).iteration_graphs[-1] for pieces in documents]
    batch_graph = network.predict(batch, MentionConstraints()).iteration_graphs[-1]
    assert batch_graph.has_links
    assert batch_graph == CorefGraph.concatenate_graphs(graphs, starts)


@parametrize_architectures
def test_supplied_mentions_are_the_only_candidates(build_network, predict_document, name):
    network, mention_count = build_network(name), 0
    for seed in range(6):
        document = generate_random_document(seed, [5, 200][seed % 2])
        mentions = sorted(span for spans in document.clusters for span in spans)
        mention_count += len(mentions)
        result = predict_document(network, document, mentions=mentions, singletons=True)
        assert list(result.candidates) == mentions
        assert sorted(span for spans in result.clusters for span in spans) == mentions
    assert mention_count > 50


@parametrize_architectures
def test_known_clusters_are_neither_split_nor_merged(build_network, predict_document, name):
    network, cluster_count = build_network(name), 0
    for seed in range(6):
        document = generate_random_document(seed, [20, 200][seed % 2])
        result = predict_document(network, document, known_clusters=document.clusters)
        span_to_entity = {span: index for index, spans in enumerate(result.clusters) for span in spans}
        entity_sets = [{span_to_entity[span] for span in spans} for spans in document.clusters]
        assert sum(map(len, entity_sets)) == len(set().union(*entity_sets)) == len(document.clusters)
        cluster_count += len(document.clusters)
    assert cluster_count > 10


@parametrize_architectures
def test_threshold_removes_only_low_confidence_mentions(build_network, predict_document, name):
    network, document = (
        build_network(name, linker_config=LinkerConfig(["speaker"])),
        generate_random_document(3, 150),
    )
    unfiltered = predict_document(network, document)
    threshold = sorted(unfiltered.confidences.values())[len(unfiltered.confidences) // 2]
    filtered = predict_document(network, document, threshold=threshold)
    assert all(0 <= confidence <= 1 for confidence in unfiltered.confidences.values())
    assert set(filtered.confidences) == {
        span for span, confidence in unfiltered.confidences.items() if confidence >= threshold
    }
    assert 0 < len(filtered.confidences) < len(unfiltered.confidences)


@parametrize_architectures
def test_partial_labels_give_no_loss_for_unlabelled_spans(build_network, tiny_encoder_assets, name):
    network = build_network(name, linker_config=LinkerConfig())
    words = ["Kofi", "painted", "the", "ferry", "his", "."]
    pieces = tiny_encoder_assets.tokenizer(Document(words, [0], partial=True))
    assert sum(network.compute_losses(pieces, CorefGraph())) == 0
    gold = CorefGraph.from_clusters(pieces.to_piece_clusters([[(0, 0), (4, 4)]]))
    gradients = compute_gradients(network, sum(network.compute_losses(pieces, gold)))
    assert any(gradient.any() for key, gradient in gradients.items() if "linker" in key)
    assert {bool(gradient.any()) for key, gradient in gradients.items() if key.startswith("detector")} == {
        False
    }


def measure_peak_saved_bytes(network, pieces, gold):
    """Return the peak total size of the tensors that autograd saves for backward passes."""
    live_bytes = peak_bytes = 0

    class SavedTensor:
        def __init__(self, tensor):
            nonlocal live_bytes, peak_bytes
            self.tensor = tensor.detach()
            live_bytes += tensor.nbytes
            peak_bytes = max(peak_bytes, live_bytes)
            weakref.finalize(self, release_bytes, tensor.nbytes)

    def release_bytes(size):
        nonlocal live_bytes
        live_bytes -= size

    with torch.autograd.graph.saved_tensors_hooks(SavedTensor, lambda saved: saved.tensor):
        accumulate_loss_gradients(network.compute_losses(pieces, gold), network).backward()
    return peak_bytes


@pytest.mark.parametrize("name", ["overlap", "reduced"])
def test_training_memory_does_not_grow_with_iterations_or_windows(build_network, build_example, name):
    baseline_bytes = measure_peak_saved_bytes(build_network(name, iterations=2), *build_example(100))
    assert (
        0
        < measure_peak_saved_bytes(build_network(name, iterations=6), *build_example(800))
        < 1.25 * baseline_bytes
    )
    assert (
        0
        < measure_peak_saved_bytes(
            build_network(name, ComputeConfig("fp32", True), iterations=2), *build_example(100)
        )
        < baseline_bytes
    )


def test_first_iteration_predicts_only_mentions(build_network, build_example):
    network = build_network("truncated")
    first_loss, *later_losses = network.compute_losses(*build_example(30))
    assert len(later_losses) == 2
    for loss, trains_links in ((first_loss, False), *((loss, True) for loss in later_losses)):
        assert compute_gradients(network, loss)["linker.scorer.bilinear.weight"].any() == trains_links


@pytest.mark.parametrize(("name", "joint"), [("reduced", False), ("reduced, all options", True)])
def test_link_loss_reaches_the_detector_only_in_joint_training(build_network, build_example, name, joint):
    network = build_network(name)
    gradients = compute_gradients(network, list(network.compute_losses(*build_example(100)))[-1])
    assert gradients["nodes.linker.scorer.bilinear.weight"].any()
    for key in ("encoder.piece_embedding.weight", "detector.scorer.bilinear.weight"):
        assert gradients[key].any() == joint


def test_overlap_propagates_the_shared_subgraph_only_in_prediction(build_network, build_example, monkeypatch):
    network = build_network("overlap")
    pieces, gold = build_example(100)
    initial_graphs = {}
    encode_window = network.encoder.encode_window

    def record_initial_graph(pieces, window, graph):
        initial_graphs.setdefault(window, graph)
        return encode_window(pieces, window, graph)

    monkeypatch.setattr(network.encoder, "encode_window", record_initial_graph)
    list(network.compute_losses(pieces, gold))
    assert set(initial_graphs.values()) == {CorefGraph()}
    initial_graphs.clear()
    final_graph = network.eval().predict(pieces, MentionConstraints()).iteration_graphs[-1]
    _, *shared_graphs = initial_graphs.values()
    linked_clusters = [cluster for graph in shared_graphs for cluster in graph.clusters if len(cluster) > 1]
    assert linked_clusters
    assert all(len({final_graph.labels[span] for span in cluster}) == 1 for cluster in linked_clusters)


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@parametrize_architectures
def test_training_and_prediction_run_on_gpu(build_network, predict_document, build_example, name):
    network = build_network(name, ComputeConfig("auto")).cuda()
    pieces, gold = build_example(100)
    loss = accumulate_loss_gradients(network.compute_losses(pieces, gold), network)
    assert all(gradient.isfinite().all() for gradient in compute_gradients(network, loss).values())
    assert predict_document(network, generate_random_document(1, 100)).clusters
    assert predict_document(
        network, generate_random_document(1, 100), known_clusters=[[(1, 1), (7, 8)]]
    ).clusters


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@parametrize_architectures
def test_gpu_batch_matches_cpu_clusters(build_network, tiny_encoder_assets, name):
    network = build_network(name).eval()
    tasks = [Task(generate_random_document(seed, 1 + 30 * seed)) for seed in range(5)]
    engine = NetworkEngine(network, tiny_encoder_assets.tokenizer, False)
    expected = [prediction.clusters for prediction in engine.predict(tasks)]
    assert any(expected)
    network.cuda()
    assert [prediction.clusters for prediction in engine.predict(tasks)] == expected


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"window": 10}, "window must be at least 34 tokens, got 10"),
        ({"window": 41}, "window must be no more than the encoder's 40 positions, got 41"),
        ({"window": 41, "shallow_refiner": SHALLOW_REFINER_CONFIG}, "^window must be no more .* got 41"),
        ({"detector_windows": DetectorWindowConfig(41)}, "detector_windows.size must be no more .* got 41"),
        ({"nodes": "words"}, "nodes must be 'tokens' or 'mentions', got 'words'"),
        ({"soft_target": 0.3}, "soft_target must be between 0 and candidates.threshold=0.2, got 0.3"),
    ],
)
def test_invalid_architecture_option_is_named_with_its_value(build_network, options, message):
    encoder = build_network("overlap").encoder
    with pytest.raises(InputError, match=message):
        ReducedNetwork(NetworkComponents(lambda: encoder), **({"window": WINDOW_SIZE} | options))


def test_token_nodes_receive_original_positions_beyond_the_position_table(
    build_network, predict_document, monkeypatch
):
    network = build_network("reduced", iterations=2)
    embed_nodes, calls = network.nodes.refiner.embed_nodes, []

    def record_positions(ids, positions, vectors):
        calls.append(positions.tolist())
        return embed_nodes(ids, positions, vectors)

    monkeypatch.setattr(network.nodes.refiner, "embed_nodes", record_positions)
    predict_document(network, Document(["boat"] * 120, [0]), mentions=[(5, 6), (104, 104)])
    # [CLS], two tokens, a separator, one token and [SEP], counted from the first candidate.
    assert calls == [[0, 1, 2, 2, 100, 101]]
