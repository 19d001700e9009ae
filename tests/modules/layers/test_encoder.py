import shutil

import pytest
import torch
import transformers

from coref_g2gt.archive.encoder_assets import EncoderAssets
from coref_g2gt.document import Document
from coref_g2gt.errors import InputError
from coref_g2gt.graph.coref_graph import CorefGraph
from coref_g2gt.modules.layers.encoder import GraphEncoder, InputFeatureConfig
from coref_g2gt.modules.layers.hugging_face import load_pretrained_weights
from coref_g2gt.modules.layers.transformer import ComputeConfig
from tests.helpers import TINY_BERT

WORDS = ["Marit", "Olsen", "repainted", "her", "unseaworthy", "ferry", "."]
MODEL_SIZES = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 24}


@pytest.fixture(scope="module")
def roberta_directory(tmp_path_factory):
    directory = tmp_path_factory.mktemp("roberta")
    tokenizer = transformers.AutoTokenizer.from_pretrained("FacebookAI/roberta-base")
    tokenizer.save_pretrained(directory)
    config = transformers.RobertaConfig(
        vocab_size=len(tokenizer),
        max_position_embeddings=514,
        type_vocab_size=1,
        initializer_range=0.5,
        **MODEL_SIZES,
    )
    transformers.RobertaForMaskedLM(config).save_pretrained(directory)
    return str(directory)


@pytest.fixture(scope="module")
def spanbert_directory(tmp_path_factory):
    """A checkpoint with SpanBERT's layout: an fp16 .bin, a cased vocab.txt and no tokenizer config."""
    directory = tmp_path_factory.mktemp("spanbert")
    vocabulary = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "olsen", *WORDS]
    (directory / "vocab.txt").write_text("\n".join(vocabulary))
    model = transformers.BertModel(transformers.BertConfig(vocab_size=len(vocabulary), **MODEL_SIZES)).half()
    model.config.dtype = torch.float16
    model.config.save_pretrained(directory)
    torch.save(
        {f"bert.{name}": value for name, value in model.state_dict().items()}, directory / "pytorch_model.bin"
    )
    return str(directory)


def load_encoder_and_pieces(name):
    assets = EncoderAssets.load(name, None)
    encoder = GraphEncoder(assets.config, ComputeConfig("fp32"), InputFeatureConfig(True, True)).eval()
    load_pretrained_weights(encoder, name)
    return encoder, assets.tokenizer(Document(WORDS, [0]))


@pytest.mark.parametrize(
    ("family", "options"),
    [("bert", {}), ("roberta", {"add_prefix_space": True}), ("spanbert", {"do_lower_case": False})],
)
def test_pretrained_encoder_matches_hugging_face(request, family, options):
    name = TINY_BERT if family == "bert" else request.getfixturevalue(f"{family}_directory")
    encoder, pieces = load_encoder_and_pieces(name)
    tokenizer = transformers.AutoTokenizer.from_pretrained(name, **options)
    inputs = tokenizer(WORDS, is_split_into_words=True, return_tensors="pt")
    assert pieces.ids.tolist() == inputs.input_ids[0, 1:-1].tolist()
    assert pieces.piece_to_word.tolist() == inputs.word_ids()[1:-1]
    reference_model = transformers.AutoModel.from_pretrained(name, dtype=torch.float32)
    expected = reference_model(**inputs).last_hidden_state[0, 1:-1]
    # Before training, a non-empty graph has no effect either.
    for graph in (CorefGraph(), CorefGraph.from_clusters([[(0, 1), (3, 3)]])):
        torch.testing.assert_close(
            encoder.encode_window(pieces, range(len(pieces)), graph), expected, atol=1e-4, rtol=1e-4
        )


def test_links_change_only_the_states_of_mention_heads():
    encoder, pieces = load_encoder_and_pieces(TINY_BERT)
    torch.nn.init.normal_(encoder.transformer.layers[-1].attention.relation_values)
    window, graph = range(2, len(pieces)), CorefGraph.from_clusters([[(3, 4), (6, 6)]])
    difference = encoder.encode_window(pieces, window, graph) - encoder.encode_window(
        pieces, window, CorefGraph()
    )
    assert [window[index] for index in (difference.abs().amax(1) > 1e-4).nonzero()] == [3, 6]


def test_windows_in_a_batch_are_independent():
    encoder, pieces = load_encoder_and_pieces(TINY_BERT)
    windows = [range(4), range(2, 9), range(9, len(pieces))]
    separate_states = [encoder.encode_window(pieces, window, CorefGraph()) for window in windows]
    torch.testing.assert_close(
        encoder.encode_windows(pieces, windows), torch.cat(separate_states), atol=1e-4, rtol=1e-4
    )


def test_unsupported_encoder_raises_input_error(tmp_path, spanbert_directory):
    transformers.GPT2Config().save_pretrained(tmp_path / "gpt")
    with pytest.raises(InputError, match="is a gpt2 model"):
        EncoderAssets.load(str(tmp_path / "gpt"), None)
    transformers.BertConfig(hidden_act="relu").save_pretrained(tmp_path / "relu")
    with pytest.raises(InputError, match="hidden_act must be 'gelu', got 'relu'"):
        EncoderAssets.load(str(tmp_path / "relu"), None)
    with pytest.raises(InputError, match="cannot load the encoder"):
        EncoderAssets.load(str(tmp_path / "missing"), None)
    shutil.copytree(
        spanbert_directory, tmp_path / "no_vocabulary", ignore=shutil.ignore_patterns("vocab.txt")
    )
    with pytest.raises(InputError, match="no vocabulary"):
        EncoderAssets.load(str(tmp_path / "no_vocabulary"), None)


def test_piece_dropout_applies_only_in_training(tiny_encoder_assets):
    encoder = GraphEncoder(
        tiny_encoder_assets.config, ComputeConfig("fp32"), InputFeatureConfig(piece_dropout=0.25)
    )
    pieces, input_ids = tiny_encoder_assets.tokenizer(Document(["boat"] * 400, [0])), []
    encoder.piece_embedding.register_forward_pre_hook(lambda _, inputs: input_ids.append(inputs[0]))
    for training in (True, False):
        encoder.train(training).encode_window(pieces, range(400), CorefGraph())
    unknown_counts = [(ids == tiny_encoder_assets.config.unknown_id).sum().item() for ids in input_ids]
    assert unknown_counts == [pytest.approx(100, abs=30), 0]
