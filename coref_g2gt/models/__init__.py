"""AllenNLP models, and the components that their configs select. Importing this package registers them."""

from coref_g2gt.models.coarse_to_fine import CoarseToFine
from coref_g2gt.models.g2gt import G2GT

__all__ = ["G2GT", "CoarseToFine"]
