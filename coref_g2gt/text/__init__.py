"""Segmentation, word pieces, normalisation, and the English lexicon and rules."""
