"""Readers and writers for the supported file formats."""

from coref_g2gt.formats.corpus import read_documents, write_documents

__all__ = ["read_documents", "write_documents"]
