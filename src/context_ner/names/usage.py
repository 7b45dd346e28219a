"""Counts how a book uses each name, as evidence of who the name refers to."""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from typing import NamedTuple

from context_ner.corpus.tags import Entity
from context_ner.names.spans import is_person
from context_ner.names.verbs import speaks

NEARBY = 10  # two mentions are nearby if they are at most this many sentences apart
# Each mention is compared with only this many earlier ones, so that long lists of names stay fast.
MOST_NEARBY = 30
# A pronoun is attributed to a name only if it follows the name within this many words.
PRONOUN_REACH = 12
PRONOUNS = dict.fromkeys(["he", "his", "himself"], 1) | dict.fromkeys(["she", "her", "herself"], -1)
BEFORE_A_PLACE = {"at", "in", "into", "near"}
BEFORE_A_THING = {"the", "a", "an"}


class Naming(NamedTuple):
    """One mention of a name, located by its sentence and its tokens."""

    name: str
    sentence: int
    span: Entity
    # True for a role, which is a common noun that names a character, such as `the Duchess`. The
    # module roles.py finds these nouns.
    is_a_role: bool = False


@dataclass
class Usage:
    """Counts of how the mentions of one name are used."""

    mentions: int = 0
    as_person: int = 0  # mentions that are tagged as a person
    speaking: int = 0  # mentions as a speaker, as in `said Jane`
    as_role: int = 0  # mentions that are a role, such as `the Duchess`
    as_place: int = 0  # mentions after a word such as `at` or `in`
    as_thing: int = 0  # mentions after an article
    sentences: list[int] = field(default_factory=list)
    # This counts the first pronoun after each mention. The key is 1 for a masculine pronoun and -1
    # for a feminine one. If a quotation mark comes before any pronoun, the key is 0.
    pronouns: Counter[int] = field(default_factory=Counter)
    # `nearby[other]` is the number of this name's mentions that have the name `other` within NEARBY
    # sentences.
    nearby: Counter[str] = field(default_factory=Counter)
    # `beside[other]` is the number of times that this name and the name `other` occur in the same
    # sentence with no quotation mark between them.
    beside: Counter[str] = field(default_factory=Counter)


def find_usage(text: Sequence[Sequence[str]], namings: Iterable[Naming]) -> dict[str, Usage]:
    """Return the usage of each name. `namings` must be in the order of the text."""
    usage: dict[str, Usage] = defaultdict(Usage)
    # Each entry holds a recent mention, its voice, and the names already counted as nearby for that
    # mention. A mention's "voice" is the number of quotation marks before it in its sentence. So
    # two mentions in one sentence have the same voice if no quotation mark separates them.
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
                    if other.name not in met:
                        usage[naming.name].nearby[other.name] += 1
                    if naming.name not in it_met:
                        usage[other.name].nearby[naming.name] += 1
                    met.add(other.name)
                    it_met.add(naming.name)
                    if (other.sentence, its_voice) == (sentence, voice):
                        usage[naming.name].beside[other.name] += 1
                        usage[other.name].beside[naming.name] += 1
            recent.append((naming, voice, met))
    return dict(usage)


def _count(usage: Usage, words: Sequence[str], naming: Naming, following: Naming | None) -> None:
    """Add one mention to its name's usage. `following` is the sentence's next mention, if any."""
    span = naming.span
    before = ["", "", *(word.lower() for word in words[max(0, span.start - 2) : span.start])]
    end = following.span.start if following else len(words)
    after = [word.lower() for word in words[span.end : min(end, span.end + PRONOUN_REACH)]]
    usage.mentions += 1
    if is_person(span.type):
        usage.as_person += 1
    if speaks(words, span.start, span.end):
        usage.speaking += 1
    if naming.is_a_role:
        usage.as_role += 1
    if before[-1] in BEFORE_A_PLACE and after[:1] != ["'s"]:
        usage.as_place += 1
    if before[-1] in BEFORE_A_THING:
        usage.as_thing += 1
    is_addressed = before[-1] in (",", '"', "dear") and after[:1] in ([","], ["!"], ["?"])
    if is_addressed:
        # A person who is addressed is called `you`, so a later `he` or `she` is someone else.
        return
    for word in after:
        if word in PRONOUNS or word == '"':
            usage.pronouns[PRONOUNS.get(word, 0)] += 1
            break
