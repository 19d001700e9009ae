"""Coreference graphs, and the operations on them that need no network."""
