"""Coreference metrics over clusters of spans."""
