"""Print the peak memory of G2GT training with random weights of BERT-large's shape."""

import argparse
import resource

import torch
from tokenizers import Tokenizer
from tokenizers.models import WordLevel

from coref_g2gt.document import Document
from coref_g2gt.graph.coref_graph import CorefGraph
from coref_g2gt.modules.g2gt.config import CandidateConfig
from coref_g2gt.modules.g2gt.network import NetworkComponents
from coref_g2gt.modules.g2gt.reduced_network import ReducedNetwork
from coref_g2gt.modules.g2gt.windowed_networks import OverlapNetwork
from coref_g2gt.modules.layers.encoder import EncoderConfig, GraphEncoder
from coref_g2gt.modules.layers.gradient_accumulation import accumulate_loss_gradients
from coref_g2gt.modules.layers.transformer import ComputeConfig
from coref_g2gt.text.word_pieces import WordPieceTokenizer

BERT_LARGE = EncoderConfig(
    hidden_size=1024,
    layer_count=24,
    head_count=16,
    feedforward_size=4096,
    dropout=0.1,
    norm_epsilon=1e-12,
    vocabulary_size=28996,
    max_positions=512,
    start_id=101,
    separator_id=102,
    unknown_id=100,
)
WORD_COUNT = 510  # One full window.


def main() -> None:
    """Run two training steps on one window, and print the peak memory."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("architecture", choices=["overlap", "reduced"])
    parser.add_argument("--gradient-checkpointing", action="store_true")
    parser.add_argument("--device", default="cpu")
    args = parser.parse_args()
    compute_config = ComputeConfig("auto", args.gradient_checkpointing)
    # A threshold of 0 gives the maximum number of candidates.
    components = NetworkComponents(
        lambda: GraphEncoder(BERT_LARGE, compute_config), candidate_config=CandidateConfig(0), iterations=2
    )
    network = (
        OverlapNetwork(components)
        if args.architecture == "overlap"
        else ReducedNetwork(components, soft_target=0)
    ).to(args.device)
    tokenizer = Tokenizer(WordLevel({"word": 0}, "word"))
    pieces = WordPieceTokenizer(tokenizer, 0)(Document(["word"] * WORD_COUNT, list(range(0, WORD_COUNT, 20))))
    optimizer = torch.optim.AdamW(network.parameters(), lr=0)
    for _ in range(2):  # The optimizer's state exists only from the second step on.
        optimizer.zero_grad()
        accumulate_loss_gradients(network.compute_losses(pieces, CorefGraph()), network).backward()
        optimizer.step()
    peak_resident_bytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    print(
        f"{(peak_resident_bytes if args.device == 'cpu' else torch.cuda.max_memory_reserved()) / 1e9:.1f} GB"
    )


if __name__ == "__main__":
    main()
