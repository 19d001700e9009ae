"""Word vectors from a pretrained encoder, as in Joshi et al. (2019)."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from coref_g2gt.document import Document
from coref_g2gt.modules.layers.encoder import GraphEncoder, compute_window_capacity
from coref_g2gt.text.word_pieces import WordPieceTokenizer


class WordEncoder(nn.Module):
    """Encodes independent segments of at most `segment_size` tokens, split at sentence boundaries."""

    def __init__(self, encoder: GraphEncoder, tokenizer: WordPieceTokenizer, segment_size: int) -> None:
        super().__init__()
        self.encoder = encoder
        self.tokenizer = tokenizer
        self.segment_capacity = compute_window_capacity(segment_size, encoder, "segment")

    def forward(self, document: Document) -> Tensor:
        """Return the mean hidden state of each word's pieces, of shape [words, hidden size]."""
        pieces = self.tokenizer(document)
        segments = pieces.split_into_windows(self.segment_capacity, max_overlap=0, at_sentences=True)
        states = torch.cat(
            [self.encoder.encode_windows(pieces, batch) for batch in self.encoder.batch_windows(segments)]
        )
        word_starts = torch.from_numpy(pieces.word_starts[:-1]).to(states.device)
        return functional.embedding_bag(torch.arange(len(states), device=states.device), states, word_starts)
