"""Tests of the configs in training_config/, with tiny stubs in place of the pretrained files."""

import json

import h5py
import numpy as np
import pytest
import torch
import transformers
from allennlp.commands.train import TrainModel
from allennlp.common import Params

import coref_g2gt.plugin  # noqa: F401
from coref_g2gt.formats import read_documents, write_documents
from tests.helpers import REPOSITORY_ROOT, SAMPLE_CONLL_PATH

CONFIG_PATHS = sorted((REPOSITORY_ROOT / "training_config").glob("*/*.jsonnet"))


def write_bert_stub(directory, words):
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *words]
    dimensions = {"hidden_size": 8, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 8}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(vocabulary), **dimensions)).save_pretrained(
        directory
    )
    (directory / "vocab.txt").write_text("\n".join(vocabulary))


def write_elmo_stub(directory):
    """Write an ELMo model with the real output size and internal dimensions of 2."""
    output_size, cell_count, filter_count = 512, 2, 2
    char_cnn = {"activation": "relu", "filters": [[1, filter_count]], "n_highway": 0, "embedding": {"dim": 2}}
    lstm = {"use_skip_connections": True, "projection_dim": output_size, "dim": cell_count, "n_layers": 2}
    options = {
        "char_cnn": char_cnn | {"n_characters": 262, "max_characters_per_token": 50},
        "lstm": lstm | {"cell_clip": 3, "proj_clip": 3},
    }
    (directory / "elmo.json").write_text(json.dumps(options))
    shapes = {"char_embed": (261, 2), "CNN/W_cnn_0": (1, 1, 2, filter_count), "CNN/b_cnn_0": (filter_count,)}
    shapes |= {"CNN_proj/W_proj": (filter_count, output_size), "CNN_proj/b_proj": (output_size,)}
    for cell in (
        f"RNN_{direction}/RNN/MultiRNNCell/Cell{layer}/LSTMCell" for direction in (0, 1) for layer in (0, 1)
    ):
        shapes |= {
            f"{cell}/W_0": (2 * output_size, 4 * cell_count),
            f"{cell}/B": (4 * cell_count,),
            f"{cell}/W_P_0": (cell_count, output_size),
        }
    with h5py.File(directory / "elmo.hdf5", "w") as file:
        for name, shape in shapes.items():
            file[name] = np.random.default_rng(0).normal(0, 0.1, shape).astype(np.float32)


@pytest.fixture(scope="module")
def stub_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("stub_directory")
    document = next(read_documents(SAMPLE_CONLL_PATH))
    write_documents([document], directory / "data.jsonl")
    words = sorted(set(document.words))
    write_bert_stub(directory, words)
    write_elmo_stub(directory)
    (directory / "glove.txt").write_text(
        "".join(f"{word}{f' {index / 99}' * 300}\n" for index, word in enumerate(words))
    )
    return directory


def substitute_stub_paths(value, directory):
    stub_paths = {
        "encoder": directory,
        "options_file": directory / "elmo.json",
        "weight_file": directory / "elmo.hdf5",
    }
    if not isinstance(value, dict):
        return value
    return {
        key: str(stub_paths[key])
        if key in stub_paths and isinstance(item, str)
        else substitute_stub_paths(item, directory)
        for key, item in value.items()
    }


def load_config(path, stub_directory):
    variables = dict.fromkeys(["COREF_TRAIN_DATA", "COREF_DEV_DATA"], str(stub_directory / "data.jsonl"))
    variables |= dict.fromkeys(["COREF_DEFAULT_DATA", "COREF_INITIAL_ARCHIVE"], str(stub_directory))
    variables["GLOVE_FILE"] = str(stub_directory / "glove.txt")
    return Params.from_file(path, ext_vars=variables).as_dict(quiet=True)


def describe_system(model):
    """Return the architecture and the encoder, or the baseline's variant and its encoder or embedders."""
    if model["type"] == "g2gt":
        return model["architecture"]["type"], model["encoder"]
    variant = "baseline" if model["ranker"].get("coarse_to_fine", True) else "baseline_2017"
    return variant, model.get("encoder") or "+".join(sorted(model["embedder"]["token_embedders"]))


def test_ontonotes_configs_define_table_3_systems_and_lee_2017(stub_directory):
    bert_base, bert_large = "google-bert/bert-base-cased", "google-bert/bert-large-cased"
    spanbert_large = "SpanBERT/spanbert-large-cased"
    models = {
        path.stem: load_config(path, stub_directory)["model"]
        for path in CONFIG_PATHS
        if path.parent.name == "ontonotes"
    }
    assert {name: describe_system(model) for name, model in models.items()} == {
        "baseline_2017": ("baseline_2017", "characters+glove"),
        "baseline_elmo": ("baseline", "characters+elmo+glove"),
        "baseline_bert_base": ("baseline", bert_base),
        "baseline_bert_large": ("baseline", bert_large),
        "baseline_spanbert_large": ("baseline", spanbert_large),
        "g2gt_bert_base_truncated": ("truncated", bert_base),
        "g2gt_bert_base_overlap": ("overlap", bert_base),
        "g2gt_bert_base_reduced": ("reduced", bert_base),
        "g2gt_bert_large_truncated": ("truncated", bert_large),
        "g2gt_bert_large_overlap": ("overlap", bert_large),
        "g2gt_bert_large_reduced": ("reduced", bert_large),
        "g2gt_spanbert_large_overlap": ("overlap", spanbert_large),
        "g2gt_spanbert_large_reduced": ("reduced", spanbert_large),
    }
    # The paper uses T = 4 and K = 512 for every G2GT system.
    g2gt_models = [model for model in models.values() if model["type"] == "g2gt"]
    assert {(model["iterations"], model["architecture"]["window"]) for model in g2gt_models} == {(4, 512)}


@pytest.mark.parametrize("path", CONFIG_PATHS, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_config_trains_and_updates_scorer_weights(path, stub_directory, tmp_path):
    config = substitute_stub_paths(load_config(path, stub_directory), stub_directory)
    for key in ("random_seed", "numpy_seed", "pytorch_seed", "include_in_archive"):
        del config[key]
    config.pop("quantise", None)
    config["trainer"]["num_epochs"] = 2
    if path.parent.name == "default":
        config["data_loader"] = {"batch_size": 2, "batches_per_epoch": 1, "max_instances_in_memory": 2}
        config["validation_data_path"] = str(stub_directory / "data.jsonl")
        for source in config["dataset_reader"]["sources"]:
            source["path"] = "data.jsonl"
    elif "vocabulary" in config:  # The stub has fewer words than GloVe.
        config["vocabulary"]["min_pretrained_embeddings"]["tokens"] = 5
    training_run = TrainModel.from_params(Params(config), serialization_dir=str(tmp_path), local_rank=0)
    initial_weights = {
        name: value.clone() for name, value in training_run.model.named_parameters() if "scorer" in name
    }
    metrics = training_run.run()
    assert np.isfinite(metrics["training_loss"])
    assert "validation_coref_f1" in metrics
    assert any(
        not torch.equal(value, training_run.model.get_parameter(name))
        for name, value in initial_weights.items()
    )
