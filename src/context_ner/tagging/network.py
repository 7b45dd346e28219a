"""Counts how often two characters of a book are named close together."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from context_ner.tagging.mentions import Mention

# Two characters count as close together if both are named within a window of this many consecutive
# sentences.
WINDOW = 3
# A character is paired with at most this many of the characters who were named just before.
# Otherwise a long list of names would link everyone in it to everyone else.
MOST_IN_A_WINDOW = 20


@dataclass(frozen=True)
class Tie:
    """A count of how often two characters are named close together in one chapter."""

    chapter: int
    source: str
    target: str
    # The weight is a number of sentences. A sentence counts if it names one of the two characters,
    # and the other character is named in the window that ends with that sentence.
    weight: int


def find_ties(mentions: Iterable[Mention]) -> Iterator[Tie]:
    """Yield the ties chapter by chapter, with each chapter's strongest tie first."""
    for chapter, in_chapter in groupby(mentions, key=lambda mention: mention.chapter):
        meetings: Counter[tuple[str, str]] = Counter()
        recent: deque[tuple[int, str]] = deque(maxlen=MOST_IN_A_WINDOW)
        for sentence, group in groupby(in_chapter, key=lambda mention: mention.sentence):
            pairs: dict[tuple[str, str], int] = {}
            for name in dict.fromkeys(m.character for m in group if m.character):
                others = (other for at, other in recent if sentence - at < WINDOW and other != name)
                pairs |= {(min(name, other), max(name, other)): 1 for other in others}
                recent.append((sentence, name))
            meetings.update(pairs)
        yield from (Tie(chapter, *pair, weight) for pair, weight in meetings.most_common())
