"""Conversion of a trained archive to a quantised archive."""

import io
import json
import tarfile
from pathlib import Path

import torch

from coref_g2gt.archive.encoder_assets import EncoderAssets
from coref_g2gt.archive.files import CONFIG_FILE, ONNX_GRAPH_FILE, WEIGHTS_FILE
from coref_g2gt.archive.onnx_export import export_onnx_graph
from coref_g2gt.archive.quantisation import dequantise_weights, load_state_dict_from_bytes, quantise_weights
from coref_g2gt.modules.layers.transformer import ComputeConfig, GraphTransformer
from coref_g2gt.utils.atomic_files import write_atomically


def quantise_archive(source: Path, destination: Path, config: dict | None = None) -> None:
    """Write a copy of the archive `source` with quantised weights and an ONNX graph of the encoder.

    The write is atomic, so `destination` may equal `source`. If `config` is not None, it replaces the
    archive's config.
    """
    with tarfile.open(source) as archive:
        files = {member.name: file.read() for member in archive if (file := archive.extractfile(member))}
    weights = dequantise_weights(load_state_dict_from_bytes(files.pop(WEIGHTS_FILE)))
    weights_buffer = io.BytesIO()
    torch.save(quantise_weights(weights), weights_buffer)
    encoder_config = EncoderAssets.from_files(files).config
    files[ONNX_GRAPH_FILE] = export_onnx_graph(GraphTransformer(encoder_config, ComputeConfig()))
    files[WEIGHTS_FILE] = weights_buffer.getvalue()
    if config is not None:
        files[CONFIG_FILE] = json.dumps(config, indent=2).encode()
    with write_atomically(destination) as temporary_path, tarfile.open(temporary_path, "w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
