"""Data augmentation for labelled documents."""
