"""The coreference graph as an AllenNLP `Field`."""

from typing import Any

import torch
from allennlp.data import Field
from torch import Tensor

from coref_g2gt.graph.coref_graph import CorefGraph, LinkArray


class GraphField(Field):
    """A graph over `length` word pieces, stored as a table whose size is linear in the mention count.

    A batch is a list with one [mentions, 3] tensor per document. Its columns are the first piece, the last
    piece and the entity ID.
    """

    __slots__ = ("graph", "length")

    def __init__(self, graph: CorefGraph, length: int) -> None:
        self.graph = graph
        self.length = length

    def input_matrix(self) -> Tensor:
        """Return the paper's input graph as sparse booleans, indexed [relation - 1, source, target]."""
        return self._build_sparse_matrix(self.graph.build_input_links())

    def output_matrix(self) -> Tensor:
        """Return the paper's output graph, indexed as `input_matrix`. The diagonal is the null antecedent."""
        return self._build_sparse_matrix(self.graph.build_output_links())

    def _build_sparse_matrix(self, links: LinkArray) -> Tensor:
        indices = torch.from_numpy(links - [1, 0, 0]).T
        values = torch.ones(len(links), dtype=torch.bool)
        return torch.sparse_coo_tensor(
            indices, values, (2, self.length, self.length), check_invariants=True
        ).coalesce()

    def as_tensor(self, padding_lengths: dict[str, int]) -> Tensor:
        """Return the mention table [mentions, 3]."""
        rows = [(*span, entity) for span, entity in self.graph.labels.items()]
        return torch.tensor(rows, dtype=torch.long).reshape(-1, 3)

    @staticmethod
    def tensor_to_graph(table: Tensor) -> CorefGraph:
        """Convert a mention table [mentions, 3] to a graph. This is the inverse of `as_tensor`."""
        return CorefGraph.from_labels({(start, end): entity for start, end, entity in table.tolist()})

    def batch_tensors(self, tensor_list: list[Tensor]) -> list[Tensor]:
        """Return the tables as a list, without padding."""
        return tensor_list

    def get_padding_lengths(self) -> dict[str, int]:
        """Return no lengths, because the tables are not padded."""
        return {}

    def empty_field(self) -> GraphField:
        """Return a field with no pieces and no mentions."""
        return GraphField(CorefGraph(), 0)

    def human_readable_repr(self) -> Any:
        """Return the clusters as lists of piece spans."""
        return self.graph.clusters

    def __len__(self) -> int:
        return self.length
