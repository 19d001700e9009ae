"""Templated texts that each measure one behaviour. Training uses none of their templates."""

from itertools import permutations, product

from coref_g2gt import Resolver

# None of these is among the roles that augmentation samples.
_OCCUPATIONS = """
admiral bricklayer cleaner dressmaker fisher goalkeeper hygienist lifeguard locksmith manicurist mathematician
nanny physicist referee roofer sergeant tailor treasurer trucker weaver
""".split()  # noqa: SIM905
_POSSESSIVE_PHRASES = (
    "buttoned {} jacket",
    "forgot {} password again",
    "cleared {} throat and began",
    "spent {} savings on a holiday",
    "handed in {} notice",
)
_NAMES = {
    "He": ("Tom", "Peter", "Osei", "Henry", "Ravi"),
    "She": ("Maria", "Alice", "Priya", "Ruth", "Ingrid"),
}
_TWO_PERSON_TEMPLATES = (
    "{0} is a baker. {2} lives in York. {1} is a nurse. {2} lives in Leeds.",
    "{0} painted the fence. {2} was slow. {1} mowed the lawn. {2} took an hour.",
    "{0} runs the sales team. {2} joined in 2015. {1} heads the legal team. {2} joined last year.",
)


def measure_occupation_links(resolver: Resolver, pronoun: str) -> float:
    """Return the percentage of sentences in which the possessive `pronoun` is linked to an occupation."""
    texts = [
        f"The {noun} {phrase.format(pronoun)}." for noun in _OCCUPATIONS for phrase in _POSSESSIVE_PHRASES
    ]
    linked_count = sum(
        any((cluster[0].start_char, cluster[-1].text) == (0, pronoun) for cluster in result.clusters)
        for result in resolver.pipe(texts)
    )
    return 100 * linked_count / len(texts)


def measure_same_gender_separation(resolver: Resolver) -> float:
    """Return the percentage of texts in which two people of one gender each get only their own pronoun."""
    outcomes = []
    for template, (pronoun, names) in product(_TWO_PERSON_TEMPLATES, _NAMES.items()):
        for pair in permutations(names, 2):
            result = resolver(template.format(*pair, pronoun))
            clusters = [[mention.text for mention in cluster] for cluster in result.clusters]
            outcomes.append(all([name, pronoun] in clusters for name in pair))
    return 100 * sum(outcomes) / len(outcomes)
