"""How a book uses each name: the evidence for who it stands for."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import NamedTuple

from context_ner.corpus.tags import Entity
from context_ner.names.spans import is_person
from context_ner.names.verbs import speaks

NEARBY = 10  # sentences
MOST_NEARBY = 30  # mentions, so that a long list of names costs no more than prose
PRONOUN_REACH = 12  # words
PRONOUNS = dict.fromkeys(["he", "his", "himself"], 1) | dict.fromkeys(["she", "her", "herself"], -1)
BEFORE_A_PLACE = {"at", "in", "into", "near"}
BEFORE_A_THING = {"the", "a", "an"}


class Naming(NamedTuple):
    name: str
    sentence: int
    span: Entity
    is_a_role: bool = False  # see roles.py


@dataclass
class Usage:
    """Counts of a name's mentions."""

    mentions: int = 0
    as_person: int = 0  # those that are tagged so
    speaking: int = 0
    as_role: int = 0
    as_place: int = 0  # after `at` or `in`
    as_thing: int = 0  # after an article
    sentences: list[int] = field(default_factory=list)
    pronouns: Counter[int] = field(default_factory=Counter)  # that follow: 1 for he, -1 for she
    nearby: Counter[str] = field(default_factory=Counter)  # with each other name close by
    beside: Counter[str] = field(default_factory=Counter)  # with it in one sentence and voice


def find_usage(text: Sequence[Sequence[str]], namings: Iterable[Naming]) -> dict[str, Usage]:
    """`namings` are in the order of the text."""
    usage: dict[str, Usage] = defaultdict(Usage)
    recent: deque[tuple[Naming, int, set[str]]] = deque(maxlen=MOST_NEARBY)
    for sentence, group in groupby(namings, key=lambda naming: naming.sentence):
        words = text[sentence]
        voice, position = 0, 0
        for naming, following in pairwise([*group, None]):
            assert naming
            _count(usage[naming.name], words, naming, following)
            usage[naming.name].sentences.append(sentence)
            voice += words[position : naming.span.start].count('"')
            position = naming.span.start
            met: set[str] = set()
            for other, its_voice, it_met in recent:
                if sentence - other.sentence <= NEARBY and other.name != naming.name:
                    usage[naming.name].nearby[other.name] += other.name not in met
                    usage[other.name].nearby[naming.name] += naming.name not in it_met
                    met.add(other.name)
                    it_met.add(naming.name)
                    if (other.sentence, its_voice) == (sentence, voice):
                        usage[naming.name].beside[other.name] += 1
                        usage[other.name].beside[naming.name] += 1
            recent.append((naming, voice, met))
    return dict(usage)


def _count(usage: Usage, words: Sequence[str], naming: Naming, following: Naming | None) -> None:
    span = naming.span
    before = ["", "", *(word.lower() for word in words[max(0, span.start - 2) : span.start])]
    end = following.span.start if following else len(words)
    after = [word.lower() for word in words[span.end : min(end, span.end + PRONOUN_REACH)]]
    usage.mentions += 1
    usage.as_person += is_person(span.type)
    usage.speaking += speaks(words, span.start, span.end)
    usage.as_role += naming.is_a_role
    usage.as_place += before[-1] in BEFORE_A_PLACE and after[:1] != ["'s"]
    usage.as_thing += before[-1] in BEFORE_A_THING
    is_addressed = before[-1] in (",", '"', "dear") and after[:1] in ([","], ["!"], ["?"])
    for word in () if is_addressed else after:
        if word in PRONOUNS or word == '"':
            usage.pronouns[PRONOUNS.get(word, 0)] += 1
            break
