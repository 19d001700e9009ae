"""Layers and losses that G2GT and the baseline share."""
