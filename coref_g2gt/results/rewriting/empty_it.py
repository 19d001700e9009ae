"""Detection of the empty (pleonastic) "it", which refers to nothing: "it is hard to say", "it rains"."""

import re

from coref_g2gt.results.rewriting.context import RewriteContext

_WINDOW_WORD_COUNT = 12


def _join_alternatives(text: str) -> str:
    return f"(?:{'|'.join(text.split())})"


_PREDICATE = _join_alternatives(
    """
    acceptable advisable agreed apparent appropriate argued assumed bad believed best better certain clear
    common critical crucial dangerous difficult doubtful easier easy essential estimated evident expected fair
    fine fun good great hard harder healthy helpful hoped illegal important impossible interesting known legal
    likely natural necessary nice normal noted obvious ok okay possible probable rare reasonable recommended
    reported right rumored rumoured sad safe said strange suggested surprising thought true unclear unlikely
    unusual useful vital wise wrong
    """
)
_ADVERB = _join_alternatives(
    r"\w+ly n't not also always never now often still just very so too quite more most less much far"
)
_AUXILIARY = _join_alternatives(
    """
    's is was has had 'll 'd will would may might can could must should be been seem seems seemed became
    becomes
    """
)
_SUBJECT = "(?:i|we|you|he|she|they|it|there)"
_COPULA = f"(?:(?:{_AUXILIARY}|{_ADVERB}) )*"
# After these, "to" is a complement of the predicate, and its subject refers: "it is likely to rise".
_RAISING_PREDICATE = _join_alternatives(
    "assumed believed certain estimated expected known likely reported said thought unlikely"
)
_CONTINUATIONS = (
    f"{_COPULA}{_PREDICATE} (?:that|if|whether|how|why|what|{_SUBJECT})",
    rf"{_COPULA}(?!{_RAISING_PREDICATE} ){_PREDICATE} (?:for (?:\w+ ){{1,3}}|not )?to",
    rf"{_COPULA}(?:(?:high |about )?time|worth \w+ing|up to (?:you|me|us)|no (?:use|wonder|secret|surprise))",
    rf"{_COPULA}an? (?:\w+ )?(?:pity|shame|idea|pleasure|mistake|honou?r) (?:to|that)",
    rf"{_COPULA}(?:(?:rain|snow|drizzl)(?:ing|s|ed)|\w+ o'clock|midnight|noon)",
    rf"(?:{_ADVERB} )*(?:seem|appear|follow|happen)(?:s|ed)? (?:to \w+ )?(?:that|as if|as though|{_SUBJECT})",
    f"(?:seem|look|sound|feel|felt)(?:s|ed)? (?:like {_SUBJECT}|as if|as though)",
    "turn(?:s|ed) out (?:that|,)|ma(?:kes?|de) sense (?:to|that)|comes to|does (?:n't|not) matter",
    rf"{_COPULA}(?:takes?|took) (?:\w+ ){{0,3}}(?:time|while|(?:year|month|week|day|hour|minute)s?)",
    r"(?:is|was|'s) (?:i|we|you|he|she|they|not until|(?:\w+ ){1,2}who)",
)
_EMPTY_IT_PATTERN = re.compile(f"(?:{'|'.join(_CONTINUATIONS)}) ")
_IDIOMS = (
    r"ma(?:kes?|de|king) it (?:to|into|through|back|home|\W)",
    r"(?:does|did|would) it (?:mean|take|cost|feel) (?:to|for|like|if|when)",
    "(?:was|is|'s) it like",
    r"(?:got|damn|face|forget|worth|'s|mean|believe) it \W",
    "(?:leave|take|took) it (?:at that|easy|for granted)",
)
_IDIOM_PATTERN = re.compile(f"(?:{'|'.join(_IDIOMS)}) ")


def is_empty_it(context: RewriteContext, index: int) -> bool:
    """Return True if the word is an "it" whose adjacent words form a known non-referential construction."""
    if context.get_word(index) != "it":
        return False
    continuation = " ".join(context.get_word(index + distance) for distance in range(1, _WINDOW_WORD_COUNT))
    return bool(
        _EMPTY_IT_PATTERN.match(continuation)
        or _IDIOM_PATTERN.match(f"{context.get_word(index - 1)} it {continuation}")
    )
