"""Aliases, and the merging of entities by name."""
