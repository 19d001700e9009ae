"""`allennlp train`, which always writes a self-contained archive."""

import argparse
import ctypes
import platform
from pathlib import Path

from allennlp.commands import Subcommand, train
from allennlp.common import Params

from coref_g2gt.archive.files import (
    ASSETS_DIRECTORY,
    is_archive_name,
    read_archive_config,
    resolve_archive_path,
)
from coref_g2gt.archive.quantised_archive import quantise_archive
from coref_g2gt.formats import read_documents
from coref_g2gt.inference.quantised_engine import supports_onnx_runtime

_SINGLETON_FRACTION_THRESHOLD = 0.1
"""A corpus annotates singletons if more than this fraction of its clusters are; any corpus has a few."""
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3  # From glibc's malloc.h.


@Subcommand.register("train", exist_ok=True)
class TrainCommand(train.Train):
    """AllenNLP's `train` command, with `run_command` as its implementation."""

    def add_subparser(self, parser: argparse._SubParsersAction) -> argparse.ArgumentParser:
        """Add the subcommand to `parser`, and return its subparser."""
        subparser = super().add_subparser(parser)
        subparser.set_defaults(func=run_command)
        return subparser


def run_command(args: argparse.Namespace) -> None:
    """Train a model, archive it with its encoder assets, and quantise the archive if that is supported."""
    params = Params.from_file(args.param_path, args.overrides)
    included_paths = params.params.get("include_in_archive") or []
    if ASSETS_DIRECTORY not in included_paths:
        params["include_in_archive"] = [*included_paths, ASSETS_DIRECTORY]
    _inline_archived_model_config(params)
    _resolve_singletons_option(params)
    _allow_frozen_parameters(params)
    quantise = params.pop_bool("quantise", True) and supports_onnx_runtime(
        params.as_dict(quiet=True).get("model")
    )
    configure_malloc_thresholds()
    train.train_model(
        params,
        args.serialization_dir,
        recover=args.recover,
        force=args.force,
        node_rank=args.node_rank,
        include_package=args.include_package,
        dry_run=args.dry_run,
        file_friendly_logging=args.file_friendly_logging,
    )
    archive_path = Path(args.serialization_dir, "model.tar.gz")
    if quantise and archive_path.exists():
        quantise_archive(archive_path, archive_path)


def _inline_archived_model_config(params: Params) -> None:
    """Inline the config of a `from_archive` model, so that the new archive loads without the source one."""
    model = params.params.get("model")
    if isinstance(model, dict) and model.get("type") == "from_archive" and "archive_file" in model:
        overrides = {name: value for name, value in model.items() if name not in ("type", "archive_file")}
        archive_path = resolve_archive_path(model["archive_file"])
        archived_model = read_archive_config(archive_path)["model"]
        if isinstance(archived_model, dict) and isinstance(archived_model.get("encoder"), str):
            encoder = model["archive_file"] if is_archive_name(model["archive_file"]) else str(archive_path)
            params["model"] = archived_model | overrides | {"encoder": encoder}


def _resolve_singletons_option(params: Params) -> None:
    """Replace `singletons: as_in_training` with the boolean that the archive must store."""
    model = params.params.get("model")
    if isinstance(model, dict) and model.get("singletons") == "as_in_training":
        documents = read_documents(params["train_data_path"], language=model.get("language", "en"))
        cluster_sizes = [len(cluster) for document in documents for cluster in document.clusters]
        model["singletons"] = cluster_sizes.count(1) > _SINGLETON_FRACTION_THRESHOLD * len(cluster_sizes)
        model["drop_singletons"] = not model["singletons"]


def _allow_frozen_parameters(params: Params) -> None:
    """Set `find_unused_parameters`, because AllenNLP applies `no_grad` after it wraps the model in DDP."""
    distributed, trainer = params.params.get("distributed"), params.params.get("trainer")
    if isinstance(distributed, dict) and isinstance(trainer, dict) and trainer.get("no_grad"):
        distributed.setdefault("ddp_accelerator", {"type": "torch", "find_unused_parameters": True})


def configure_malloc_thresholds() -> None:
    """Make glibc retain freed memory, which avoids page faults when each step reallocates activations."""
    if platform.libc_ver()[0] == "glibc":
        mallopt = ctypes.CDLL(None).mallopt
        mallopt(_M_TRIM_THRESHOLD, 2**30)
        mallopt(_M_MMAP_THRESHOLD, 2**25)
