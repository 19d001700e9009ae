from random import Random

from coref_g2gt.document import Document
from coref_g2gt.text.english import PLURAL_PRONOUNS, THIRD_PERSON_PRONOUNS
from scripts.default_model.label import apply_gold_links
from scripts.default_model.snippets import sample_snippets
from scripts.default_model.synthetic_chats import find_thing_topics, generate_chat
from scripts.default_model.synthetic_data import generate_everyday_text


def test_gold_links_apply_to_teacher_singletons_only_in_partial_documents():
    predicted = [[(0, 0), (4, 4)], [(2, 2)]]
    gold = Document(list("abcde"), [0], clusters=[[(0, 0)], [(2, 2), (4, 4)]])
    assert apply_gold_links(predicted, gold) == [[(0, 0)], [(2, 2)], [(4, 4)]]
    gold.partial = True
    assert apply_gold_links(predicted, gold) == gold.clusters


def test_each_chat_pronoun_is_labelled_with_the_latest_topic():
    topics = find_thing_topics([])
    chats = [generate_chat([topics, topics], Random(seed), "chat") for seed in range(50)]
    assert {len(chat.clusters) for chat in chats} == {1, 2, 3, 4}
    for chat in chats:
        spans = [span for cluster in chat.clusters for span in cluster]
        assert chat.partial
        assert spans == sorted(spans)
        assert not THIRD_PERSON_PRONOUNS & {chat.words[cluster[0][0]].lower() for cluster in chat.clusters}


def test_synthetic_they_after_two_people_has_no_antecedent():
    documents = (generate_everyday_text(Random(seed), "text") for seed in range(300))
    first_words = [
        d.words[start].lower() for d in documents for (start, end), *_ in d.clusters if start == end
    ]
    assert 30 <= sum(word in PLURAL_PRONOUNS for word in first_words) <= 70


def test_snippets_have_a_pronoun_and_do_not_start_with_one():
    sentences = [
        "The old miller said that he had sold the mill .",
        "He regretted the sale for many years .",
    ] * 20
    words = " ".join(sentences).split()
    document = Document(words, [index + 1 for index, word in enumerate(words) if word == "."])
    snippets = sample_snippets([document], 3, Random(0))
    assert [snippet.words[:6] for snippet in snippets] == [sentences[0].split()[:6]] * 3
