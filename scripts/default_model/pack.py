"""Quantise a run's last weights, fit their temperature and type head, and write them as the default model."""

import argparse
import tempfile
from pathlib import Path
from typing import Any

import torch
from allennlp.models.archival import archive_model

from coref_g2gt.archive.files import ASSETS_DIRECTORY, DEFAULT_ARCHIVE_PATH, read_archive_config
from coref_g2gt.archive.quantisation import StateDict
from coref_g2gt.archive.quantised_archive import quantise_archive
from scripts.default_model.calibrate import fit_temperature, load_calibration_documents
from scripts.default_model.entity_type_labels import read_gum_types, read_litbank_types
from scripts.default_model.fit_type_head import extract_examples, fit_type_head

_TYPE_HEAD_PREFIX = "network.nodes.type_head."


def write_archive(run_directory: Path, weights: StateDict, model_config: dict[str, Any], path: Path) -> None:
    """Write a quantised archive of `weights`, with the run's encoder assets and no training settings."""
    config = {
        "dataset_reader": {"type": "conll2012_graph", "encoder": model_config["encoder"]},
        "model": model_config,
        "data_loader": {"batch_size": 8},
    }
    with tempfile.TemporaryDirectory() as directory:
        weights_path = Path(directory, "weights.th")
        torch.save(weights, weights_path)
        archive_path = archive_model(run_directory, str(weights_path), directory, [ASSETS_DIRECTORY])
        quantise_archive(Path(archive_path), path, config)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run_directory", type=Path)
    parser.add_argument("corpora", type=Path, help="the directory of gum and litbank")
    parser.add_argument("--output", type=Path, default=DEFAULT_ARCHIVE_PATH)
    parser.add_argument(
        "--encoder", default="sentence-transformers/all-MiniLM-L12-v2", help="the pretrained encoder's name"
    )
    args = parser.parse_args()
    # The run's own config names the local archive that it started from.
    model_config = read_archive_config(args.run_directory)["model"] | {"encoder": args.encoder}
    (weights_path,) = args.run_directory.glob("model_state_e*.th")
    weights = torch.load(weights_path, "cpu")
    typed_documents = read_gum_types(args.corpora / "gum", "train") + read_litbank_types(
        args.corpora / "litbank"
    )
    with tempfile.TemporaryDirectory() as directory:
        # Both fits use the int8 encoder, as prediction does.
        unfitted_path = Path(directory, "model.tar.gz")
        write_archive(args.run_directory, weights, model_config, unfitted_path)
        temperature = fit_temperature(str(unfitted_path), load_calibration_documents())
        type_head = fit_type_head(*extract_examples(unfitted_path, typed_documents))
    weights |= type_head.state_dict(prefix=_TYPE_HEAD_PREFIX)
    write_archive(args.run_directory, weights, model_config | {"temperature": temperature}, args.output)
    print(f"{args.output}: {args.output.stat().st_size / 1e6:.1f} MB, temperature {temperature}")


if __name__ == "__main__":
    main()
