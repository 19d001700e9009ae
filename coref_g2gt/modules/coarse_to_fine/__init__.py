"""The higher-order coarse-to-fine model of Lee et al. (2018)."""
