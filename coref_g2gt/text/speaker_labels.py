"""The syntax of a transcript's speaker labels, and the lexicon that separates them from field names."""

import re
from typing import NamedTuple

_TIME = r"\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,3})?(?:[ \u202f]?[AaPp][Mm]\b|Z)?"
_DATE_TIME = rf"(?:\d{{1,4}}[-/.]\d\d?[-/.]\d{{1,4}}(?:,? |T))?{_TIME}"
_TIME_RANGE = rf"{_DATE_TIME}(?: ?(?:-->|[-\u2013]) ?{_TIME})?"
TIMESTAMP = rf"(?:\[{_TIME_RANGE}\]|\({_TIME_RANGE}\)|{_TIME_RANGE})"
"""A regular expression for a time, with an optional date, end time and brackets."""

_NAME_WORD = r"[\w#][\w.'\u2019-]{0,30}+"
_NAME = rf"(?=[^\W\d_]){_NAME_WORD}(?:,? {_NAME_WORD}){{0,4}}?"
_BOLD = r"(?:\*\*)?"
LABEL_PATTERN = re.compile(
    rf"[ \t\ufeff]*+(?:(?P<leading_time>{TIMESTAMP})[ \t]*+(?:[-\u2013|][ \t]++)?)?"
    rf"{_BOLD}(?P<name>{_NAME}){_BOLD}"
    rf"(?:[ \t]*+(?:- )?(?P<trailing_time>{TIMESTAMP})|[ \t]*+[(\[][^()\[\]\n]{{1,40}}[)\]])?"
    rf"(?:{_BOLD} ?:{_BOLD}(?=\s|\Z)(?:[ \t]*+(?P<inner_time>(?=[\[(]){TIMESTAMP}))?"
    r"|(?(trailing_time)(?P<no_colon>)(?=[ \t\r]*+$)|(?!)))",
    re.MULTILINE,
)
"""`Name:` with an optional timestamp or parenthesis, or a line that has only a name and a timestamp."""

CHAT_ROLES = frozenset({"ai", "assistant", "bot", "chatbot", "human", "model", "system", "tool", "user"})
_ROLES = CHAT_ROLES | frozenset(
    """advisor agent all analyst announcer answer attorney audience boy buyer caller candidate chair chairman
    child client clerk coach counsel counsellor counselor court customer defendant developer dispatcher doctor
    employee everyone facilitator father female function girl guest host instructor interviewee interviewer
    judge lawyer male man manager me member moderator mother narrator nurse officer operator participant
    patient person presenter prosecutor question rep reporter representative respondent seller speaker student
    support teacher therapist tutor unidentified unknown visitor voice waiter witness woman you""".split()  # noqa: SIM905
)
_FIELD_NAMES = frozenset(
    """abstract act action actual address admission advantage after age agenda aim also amount and appendix
    arg argument arrival article attachment attendee attention author background bcc before benefit body bug
    but caption case category cause caution cc challenge change chapter city code color colour comment company
    con conclusion contact content context correction cost country credit critical danger date day deadline
    debug decision default definition departure description detail disadvantage disclaimer drawback due
    duration edit effect email error evidence example exception exercise expected explanation fact fatal fax
    feature fifth fig figure file finally finding first fix fixme format fourth friday from fwd goal hint hour
    id idea image impact important in info ingredient input instruction interview introduction issue item key
    keyword label language lesson level license link location meaning message method monday myth name nb note
    notice number objective observation option or outcome output overview owner page parameter part
    performance phase phone photo plan point pps present price priority pro problem proof ps purpose quantity
    quote raise rating re reason received recommendation reference remark remember reminder reply-to request
    requirement response result return review risk role rule saturday scenario scene scope second section
    security see sent setting seventh sixth size solution source speed stage status step subject summary
    sunday symptom syntax table tag task tel term test text then theorem third thought thursday time tip title
    tldr to today todo tomorrow topic total trace transcript translation tuesday type update url usage value
    venue verdict version video warn warning website wednesday week what when where who why workaround year
    yesterday""".split()  # noqa: SIM905
)
_NAME_PARTICLES = frozenset({"al", "bin", "da", "de", "del", "der", "di", "du", "la", "le", "van", "von"})


class Speaker(NamedTuple):
    """A speaker, with the meaning of `Turn.speaker` and `Turn.is_named`."""

    name: str
    is_named: bool


def parse_speaker(label: str) -> Speaker:
    """Return the speaker that `label` denotes. A role or a placeholder is converted to lower case."""
    words = _get_keywords(label)
    is_named = bool(words) and words[0] not in ("speaker", "spk") and words[-1] not in _ROLES
    return Speaker(label if is_named else label.lower(), is_named)


def is_speaker_name(label: str) -> bool:
    """Return True unless `label` is a field name, such as "Note" or "Step 2", or is part of a sentence."""
    words = _get_keywords(label)
    if words and not {words[-1], words[-1].removesuffix("s")}.isdisjoint(_FIELD_NAMES):
        # "Doris Day" and "Larry Page" are names, but "Due Date" and "Next Steps" are not.
        return len(words) > 1 and words[-1] in ("day", "page", "price") and words[0] not in _FIELD_NAMES
    parts = label.split()
    if parts[0] in ("Said", "Says", "The") and len(parts) > 1 and parse_speaker(label).is_named:
        return False
    is_capitalised = all(not part[0].islower() or part in _NAME_PARTICLES for part in parts)
    return len(parts) == 1 or is_capitalised or (len(parts) == 2 and not parse_speaker(label).is_named)


def _get_keywords(label: str) -> list[str]:
    """Return the lower-case words of `label`, without numbers and single letters."""
    return re.findall(r"[^\W\d_](?:-?[^\W\d_])+|[^\W\x00-\x7f]", label.lower())
