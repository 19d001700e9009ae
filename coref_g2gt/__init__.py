"""Coreference resolution with Graph-to-Graph Transformers."""

from coref_g2gt.errors import InputError
from coref_g2gt.resolver import Resolver, load
from coref_g2gt.results.mentions import Cluster, Mention
from coref_g2gt.results.result import Result
from coref_g2gt.results.rewriting.edits import Edit, Rewrite

__all__ = ["Cluster", "Edit", "InputError", "Mention", "Resolver", "Result", "Rewrite", "load"]
