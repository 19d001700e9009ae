import random
from collections import Counter

import pytest
import torch

from coref_g2gt import Resolver
from coref_g2gt.archive.files import DEFAULT_ARCHIVE_PATH, read_archive_config
from coref_g2gt.errors import InputError
from coref_g2gt.loading import load_engine
from coref_g2gt.modules.g2gt.linker import LinkerConfig, apply_temperature
from scripts.default_model.calibrate import compute_log_loss, load_calibration_documents
from scripts.default_model.link_outcomes import compute_calibration_error
from scripts.default_model.measure import resolve_documents
from scripts.default_model.prepare import read_document_files
from scripts.prepare_corpus import list_ontogum_files
from tests.helpers import STORY_TEXT


@pytest.mark.parametrize("temperature", [0.7, 1, 1.5])
@pytest.mark.parametrize("seed", range(5))
def test_confidence_equals_temperature_scaled_probability_of_chosen_entity(seed, temperature):
    rng, mention_count = random.Random(seed), 12
    choices = [rng.randint(0, index) for index in range(mention_count)]
    entities = []
    for index, choice in enumerate(choices):
        entities.append(entities[choice - 1] if choice else index)
    probabilities = torch.rand(mention_count, 1 + mention_count).tril()
    probabilities /= probabilities.sum(1, keepdim=True)

    expected = []
    for row, choice in zip(probabilities.tolist(), choices, strict=True):
        outcomes, mass = ["null", *entities], Counter()
        for outcome, probability in zip(outcomes, row, strict=True):
            mass[outcome] += probability
        scaled_mass = {outcome: total ** (1 / temperature) for outcome, total in mass.items()}
        expected.append(scaled_mass[outcomes[choice]] / sum(scaled_mass.values()))
    confidences, distributions = apply_temperature(
        probabilities[None], torch.tensor([choices]), torch.tensor([entities]), temperature
    )
    assert confidences[0].tolist() == pytest.approx(expected, abs=1e-5)
    # The antecedents in the selected entity share its probability.
    for distribution, choice, confidence in zip(distributions[0], choices, expected, strict=True):
        in_entity = distribution[torch.tensor(entities) == entities[choice - 1]].sum()
        assert (in_entity if choice else 1 - distribution.sum()).item() == pytest.approx(confidence, abs=1e-5)


@pytest.mark.parametrize("temperature", [0, -1, float("nan"), float("inf")])
def test_out_of_range_temperature_is_rejected(temperature):
    with pytest.raises(InputError, match="temperature"):
        LinkerConfig(temperature=temperature)


def test_temperature_lowers_confidences_without_changing_clusters(default_resolver):
    unscaled_resolver = Resolver(*load_engine("default", "cpu", None, overrides='{"model.temperature": 1}'))
    unscaled, scaled = unscaled_resolver(STORY_TEXT).prediction, default_resolver(STORY_TEXT).prediction
    assert scaled.clusters == unscaled.clusters != []
    assert all(scaled.confidences[span] <= confidence for span, confidence in unscaled.confidences.items())
    assert sum(scaled.confidences.values()) < sum(unscaled.confidences.values())


@pytest.mark.slow
def test_default_temperature_minimises_calibration_log_loss():
    documents = load_calibration_documents()
    temperature = read_archive_config(DEFAULT_ARCHIVE_PATH)["model"]["temperature"]
    losses = {
        offset: compute_log_loss(temperature + offset, "default", documents) for offset in (-0.2, 0, 0.2)
    }
    assert losses[0] < min(losses[-0.2], losses[0.2])


@pytest.mark.slow
def test_confidence_is_calibrated_on_ontogum_dev(default_resolver, external_data_directory):
    documents = read_document_files(list_ontogum_files(external_data_directory / "corpora/gum")["dev"])
    assert compute_calibration_error(documents, resolve_documents(default_resolver, documents)) < 3


def test_antecedent_probabilities_sum_to_the_confidence_of_each_link(default_resolver):
    prediction = default_resolver(STORY_TEXT).prediction
    links = [(span, cluster) for cluster in prediction.clusters for span in cluster[1:]]
    assert len(links) > 5
    for span, cluster in links:
        distribution = prediction.antecedent_probabilities[span]
        assert all(antecedent < span for antecedent in distribution)
        total = sum(distribution.get(antecedent, 0) for antecedent in cluster)
        assert total == pytest.approx(prediction.confidences[span], abs=0.03)


def test_known_links_have_probability_one(default_resolver):
    result = default_resolver(["Ana", "met", "Ivo", "and", "he", "left"], known_clusters=[[(0, 0), (4, 4)]])
    assert result.prediction.antecedent_probabilities[4, 4] == {(0, 0): 1.0}
