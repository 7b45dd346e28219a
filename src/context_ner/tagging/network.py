"""Counts how often characters appear together."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from context_ner.tagging.mentions import Mention

WINDOW = 3  # two characters meet if both are named within this many sentences
MOST_IN_A_WINDOW = 20  # characters, so that a long list of names does not link them all


@dataclass(frozen=True)
class Tie:
    """A count of how often two characters are named close together in one chapter."""

    chapter: int
    source: str
    target: str
    # The weight counts the sentences that name one of the two while the other is named there or in
    # the earlier sentences of the window.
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
