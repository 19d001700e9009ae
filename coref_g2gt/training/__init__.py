"""Extensions of AllenNLP's trainer. Importing this package registers them."""

from coref_g2gt.training.checkpointer import AtomicCheckpointer

__all__ = ["AtomicCheckpointer"]
