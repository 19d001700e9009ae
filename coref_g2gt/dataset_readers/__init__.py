"""AllenNLP dataset readers. Importing this package registers them."""

from coref_g2gt.dataset_readers.graph_reader import Conll2012GraphReader
from coref_g2gt.dataset_readers.mixture_reader import MixtureReader
from coref_g2gt.dataset_readers.words_reader import Conll2012WordsReader

__all__ = ["Conll2012GraphReader", "Conll2012WordsReader", "MixtureReader"]
