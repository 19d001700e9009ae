"""Generate chats in which a user asks templated questions and changes the topic.

Only the mentions of each topic in the questions are labelled. The teacher labels the rest, including the
assistant's answers, which are passages of the unlabelled text.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from random import Random

from coref_g2gt.document import Document
from coref_g2gt.text.english import FIRST_PERSON_PRONOUNS
from scripts.default_model.template_renderer import Entity, TemplateRenderer, split_options

type Passage = list[list[str]]

_SINGULAR_TOPICS = split_options("""
    inflation | photosynthesis | the printing press | jazz | malaria | democracy | solar power | the euro
    | a mortgage | chess | the Renaissance | irrigation | the Cold War | insulin | coffee | baseball | coal
    | machine learning | the Supreme Court | the United Nations | erosion | asthma | wheat | opera | radar
    | the Internet | a recession | copper | Buddhism | cricket | the stock market | tuberculosis | steel
    | the Roman Empire | recycling | the World Bank | encryption | cotton | gravity | the telegraph | rice
    | nuclear energy | a pension | social security | the Civil War | tourism | diabetes | concrete | rugby
    | the European Union | cholera | natural gas | a patent | the Industrial Revolution | nitrogen | silk
    | health insurance | the Nile | ballet | a volcano | the minimum wage | pollution | Wikipedia | tea
    | the Marshall Plan | free trade | oxygen | the flu | Medicare | a glacier | the piano | cycling | NATO
    | public transport | the Reformation | deforestation | Linux | aluminium | the Red Cross | smallpox
    | a credit card | the Constitution | hydrogen | Microsoft | the monsoon | football | unemployment
    | the moon | plastic | the Peace Corps | calculus | the violin | chocolate | poetry | a drought | Google
    | the Senate | whisky | the microscope | immigration | the income tax | yoga | the Sahara | Java | salt
    | a sourdough starter | a heat pump | the Hubble telescope | an index fund | a root canal
    | the metric system | open source software | a compost bin | the Silk Road | a tax return
    | a learner permit | gum disease
""")
_PLURAL_TOPICS = split_options("""
    vaccines | earthquakes | tariffs | whales | antibiotics | satellites | bees | trade unions | glaciers
    | the Vikings | electric cars | bonds | elephants | the Olympics | wetlands | batteries | the Alps
    | proteins | hurricanes | libraries | the Romans | viruses | canals | wolves | pesticides | databases
    | student loans | coral reefs | the Beatles | mosquitoes | bacteria | railways | comets | the Crusades
    | food stamps | penguins | enzymes | wind turbines | the Normans | drones | mushrooms | interest rates
    | contact lenses | tulips | sensors | subsidies | the pyramids | owls | neural networks | fossil fuels
""")

# "is/are" stands for the singular and the plural form of a verb.
_INTRODUCTIONS = split_options("""
    tell me about To . | what can you tell me about To ? | I want to learn about To . | describe To .
    | give me an overview of To . | I am writing a report on To . | what do you know about To ?
    | I just read an article about To . | can you explain the history of To ? | why is/are Ts famous ?
    | what should I know about To ? | I have a question about To . | how important was/were Ts ?
""")
_TOPIC_CHANGES = split_options("""
    what about To ? | and To ? | now tell me about To . | how about To ? | okay , what about To ?
    | let 's talk about To instead . | thanks . next , I need some facts about To . | interesting . and To ?
""")
_FOLLOW_UPS = split_options("""
    why is/are Ts important ? | what is/are Ts known for ? | where can I read more about To ?
    | what do critics say about To ? | tell me more about To . | how did Ts become so well known ?
    | what was Tp biggest influence ? | has/have Ts changed much over time ? | is/are Ts still popular ?
    | wow , I had never heard of To . | can you summarise Tp history ? | what do people think of To today ?
""")
_THING_INTRODUCTIONS = split_options("""
    what is/are Ts ? | what is/are Ts ? | how does/do Ts work ? | what exactly is/are Ts ?
    | where did Ts come from ? | what are the benefits of To ? | what is the problem with To ?
""")
_THING_FOLLOW_UPS = split_options("""
    how does/do Ts work ? | is/are Ts safe ? | what are Tp main drawbacks ? | who first studied To ?
    | when did Ts first appear ? | how much does/do Ts cost ? | what is/are Ts used for ? | what causes To ?
    | how does/do Ts affect the economy ? | are there alternatives to To ? | what are Tp origins ?
    | can Ts harm children ? | how is/are Ts regulated ? | is it hard to understand To ? | who needs To ?
    | what is Tp role in society ? | where is/are Ts most common ? | how long does it take to study To ?
    | does/do Ts have any risks ? | what would happen without To ? | that is odd . why does/do Ts matter ?
""")
_PERSON_INTRODUCTIONS = split_options("who is Ts ? | who was Ts ? | what did Ts do ? | where was Ts born ?")
_PERSON_FOLLOW_UPS = split_options("""
    where did Ts grow up ? | did Ts have children ? | what was Tp first job ? | who influenced To ?
    | how old was Ts then ? | did Ts win any awards ? | who were Tp parents ? | where did Ts study ?
    | what happened to To later ? | is it true that Ts travelled a lot ? | was Ts married ?
""")
_PLACE_INTRODUCTIONS = split_options(
    "where is Ts ? | I am planning a trip to To . | what is there to see in To ? | how do I get to To ?"
)
_PLACE_FOLLOW_UPS = split_options("""
    how big is Ts ? | what is Tp population ? | is Ts expensive ? | when was Ts founded ? | is Ts safe ?
    | does Ts have an airport ? | what are Tp main sights ? | when is the best time to visit To ?
""")
_TEMPLATES = {
    "thing": (_THING_INTRODUCTIONS, _THING_FOLLOW_UPS),
    "person": (_PERSON_INTRODUCTIONS, _PERSON_FOLLOW_UPS),
    "place": (_PLACE_INTRODUCTIONS, _PLACE_FOLLOW_UPS),
}
_SENTENCE_LENGTHS = range(7, 45)


@dataclass(frozen=True)
class Topic:
    """A subject of questions, with passages that can serve as answers."""

    kind: str
    entity: Entity
    passages: list[Passage]


def find_thing_topics(documents: Iterable[Document]) -> list[Topic]:
    """Return the listed topics, each with the sentences of `documents` that mention it."""
    pronouns = dict.fromkeys(_SINGULAR_TOPICS, "it") | dict.fromkeys(_PLURAL_TOPICS, "they")
    phrases = {re.sub("^(a|an|the) ", "", name): name for name in pronouns}
    pattern = re.compile(rf"\b({'|'.join(phrases)})\b")
    passages: defaultdict[str, list[Passage]] = defaultdict(list)
    for document in documents:
        for sentence in filter(_is_complete_sentence, document.sentences):
            if match := pattern.search(" ".join(sentence[:12])):
                passages[phrases[match[1]]].append([sentence])
    return [Topic("thing", Entity(pronoun, name, name), passages[name]) for name, pronoun in pronouns.items()]


def find_article_topics(documents: Iterable[Document], kind: str) -> Iterator[Topic]:
    """Yield a topic for each article about a "person" or a "place" whose first sentence is its title."""
    for document in documents:
        title, *sentences = document.sentences
        if len(title) > 3 or not all(word.istitle() for word in title) or not document.key.endswith("_0"):
            continue
        counts = Counter(map(str.lower, document.words))
        pronoun = "it" if kind == "place" else max(("he", "she"), key=counts.__getitem__)
        sentences = list(filter(_is_complete_sentence, sentences))
        passages = [
            sentences[index : index + 1 + index % 3]
            for index, sentence in enumerate(sentences)
            if title[-1] in sentence or (kind == "person" and sentence[0].lower() == pronoun)
        ]
        yield Topic(kind, Entity(pronoun, " ".join(title), " ".join(title)), passages)


def _is_complete_sentence(words: list[str]) -> bool:
    is_impersonal = FIRST_PERSON_PRONOUNS.isdisjoint(map(str.lower, words))
    return len(words) in _SENTENCE_LENGTHS and words[-1] == "." and is_impersonal


def generate_chat(topic_groups: list[list[Topic]], rng: Random, key: str) -> Document:
    """Generate a partially labelled chat on one to four topics, which are usually of one group."""
    renderer = TemplateRenderer(rng)
    speakers: list[str] = []
    topic_group, has_answers = rng.choice(topic_groups), rng.random() < 0.6
    candidates = topic_group if rng.random() < 0.7 else [rng.choice(group) for group in topic_groups * 2]
    topics = {
        topic.entity.first_mention: topic for topic in rng.sample(candidates, rng.choice((1, 2, 2, 3, 4)))
    }
    for index, topic in enumerate(topics.values()):
        introductions, follow_ups = _TEMPLATES[topic.kind]
        first = rng.choice(rng.choice([_INTRODUCTIONS, introductions, *[_TOPIC_CHANGES] * bool(index)]))
        questions = [first, *rng.sample(_FOLLOW_UPS + follow_ups * 2, rng.choice((0, 1, 1, 2, 2, 3)))]
        for question in questions:
            verb_form = r"\2" if topic.entity.pronoun == "they" else r"\1"
            renderer.render_template(re.sub(r"(\w+)/(\w+)", verb_form, question), {"T": topic.entity})
            speakers += ["user"] * (len(renderer.words) - len(speakers))
            if has_answers and topic.passages:
                renderer.append_sentences(rng.choice(topic.passages))
                speakers += ["assistant"] * (len(renderer.words) - len(speakers))
    return replace(renderer.build_document(key, speakers), partial=True)
