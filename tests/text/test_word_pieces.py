from coref_g2gt.document import Document
from coref_g2gt.text.word_pieces import MAX_PIECES_PER_WORD


def test_every_word_gets_pieces_and_special_tokens_stay_text(tiny_encoder_assets):
    words = ["", "\u200b", "[SEP]", "a-" * 500, "\ud83c", "-LRB-", "(", "\u2019s", "'s"]
    pieces = tiny_encoder_assets.tokenizer(Document(words, [0]))
    word_ids = [pieces.ids[pieces.piece_to_word == word].tolist() for word in range(len(words))]
    assert all(1 <= len(ids) <= MAX_PIECES_PER_WORD for ids in word_ids)
    assert tiny_encoder_assets.config.separator_id not in pieces.ids
    assert (word_ids[5], word_ids[7]) == (word_ids[6], word_ids[8])
