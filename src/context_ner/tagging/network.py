"""Counts how often characters appear together."""

from collections import Counter, deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from context_ner.tagging.mentions import Mention

WINDOW = 3  # sentences
MOST_IN_A_WINDOW = 20  # characters, so that a long list of names does not link them all


@dataclass(frozen=True)
class Tie:
    chapter: int
    source: str
    target: str
    weight: int  # the sentences that name one while the other is in the window that they end


def find_ties(mentions: Iterable[Mention]) -> Iterator[Tie]:
    """By chapter, from the strongest."""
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
