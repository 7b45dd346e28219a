"""Deals a document's sentences into groups, whose members are each other's context."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from context_ner.corpus.capitals import words_like_names

Text = Sequence[Sequence[str]]  # a document's tokens, by sentence

MOST_WORDS = 210  # about 256 wordpieces


def by_rarest_name(text: Text) -> list[int]:
    """The sentences, sorted by the rarest name that each shares with another.

    Those with only unshared names follow, and then those with none.
    """
    like_names = words_like_names(text)
    names = [{word.lower() for word in words if word in like_names} for words in text]
    counts = Counter(name for each in names for name in each)

    def rarest(sentence: int) -> tuple[int, int, str]:
        keys = ((int(counts[name] == 1), counts[name], name) for name in names[sentence])
        return min(keys, default=(2, 0, ""))

    return sorted(range(len(text)), key=rarest)


def rank_within_groups(text: Text, order: Iterable[int], depth: int) -> list[list[int]]:
    """Cuts `order` into groups. A sentence's ranking is the rest of its group, nearest first."""
    rankings = {}
    for group in _cut(text, order, depth + 1):
        for place, sentence in enumerate(group):
            nearest = sorted((abs(other - place), other) for other in range(len(group)))
            rankings[sentence] = [group[other] for _, other in nearest[1:]]
    return [rankings[sentence] for sentence in range(len(text))]


def _cut(text: Text, order: Iterable[int], most_sentences: int) -> Iterator[list[int]]:
    group: list[int] = []
    for sentence in order:
        words = sum(len(text[member]) for member in (*group, sentence))
        if len(group) == most_sentences or (group and words > MOST_WORDS):
            yield group
            group = []
        group.append(sentence)
    yield group
