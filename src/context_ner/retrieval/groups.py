"""Deals a document's sentences into groups, whose members are each other's context."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise, starmap

from context_ner.corpus.capitals import words_like_names
from context_ner.corpus.documents import Document, Text

MOST_WORDS = 210  # about 256 wordpieces
MOST_SENTENCES = 33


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


def rank_within_groups(text: Text, order: Iterable[int]) -> list[list[int]]:
    """Cuts `order` into groups. A sentence's ranking is the rest of its group, nearest first."""
    rankings = {}
    for group in _cut(text, order):
        for place, sentence in enumerate(group):
            nearest = sorted((abs(other - place), other) for other in range(len(group)))
            rankings[sentence] = [group[other] for _, other in nearest[1:]]
    return [rankings[sentence] for sentence in range(len(text))]


def parts_of(text: Text, reach: int | None) -> list[range]:
    """Consecutive parts of up to `reach` words. No passage is cut, so `passage` stays the same."""
    if not reach:
        return [range(len(text))]
    starts, words = [0], 0
    for passage in _cut(text, range(len(text))):
        size = sum(len(text[sentence]) for sentence in passage)
        if words and words + size > reach:
            starts.append(passage[0])
            words = 0
        words += size
    return list(starmap(range, pairwise([*starts, len(text)])))


def cut_into_parts(document: Document, reach: int | None) -> list[tuple[int, Document]]:
    """Each part as a document, with the place of its first sentence. Several are numbered."""
    parts = parts_of([sentence.tokens for sentence in document.sentences], reach)
    names = [f"{document.name}, part {number + 1}" for number in range(len(parts))]
    return [
        (part.start, Document(name, document.sentences[part.start : part.stop]))
        for part, name in zip(parts, names if parts[1:] else [document.name], strict=True)
    ]


def _cut(text: Text, order: Iterable[int]) -> Iterator[list[int]]:
    group: list[int] = []
    for sentence in order:
        words = sum(len(text[member]) for member in (*group, sentence))
        if len(group) == MOST_SENTENCES or (group and words > MOST_WORDS):
            yield group
            group = []
        group.append(sentence)
    yield group
