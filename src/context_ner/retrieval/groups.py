"""Deals a document's sentences into groups, and cuts a document into parts.

The sentences of a group are each other's context. A passage is a group of consecutive sentences. A
part is a run of whole passages, and limits how far retrieval and pooling may look.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise

from context_ner.corpus.capitals import words_like_names
from context_ner.corpus.documents import Document, Text

# These two limits bound the size of a group.
MOST_WORDS = 210  # about 256 wordpieces
MOST_SENTENCES = 33


def by_rarest_name(text: Text) -> list[int]:
    """Return the sentences' indices, sorted by the rarest name that each shares with another.

    Sentences whose names occur in no other sentence follow. Sentences without names come last.
    """
    like_names = words_like_names(text)
    names = [{word.lower() for word in words if word in like_names} for words in text]
    counts = Counter(name for each in names for name in each)

    def rarest(sentence: int) -> tuple[int, int, str]:
        # A key starts with 0 for a shared name, 1 for an unshared name and 2 for no name.
        keys = ((1 if counts[name] == 1 else 0, counts[name], name) for name in names[sentence])
        return min(keys, default=(2, 0, ""))

    return sorted(range(len(text)), key=rarest)


def rank_within_groups(text: Text, order: Iterable[int]) -> list[list[int]]:
    """Cut `order` into groups, and return each sentence's ranking: its group, nearest first.

    A ranking never holds the sentence itself.
    """
    rankings = {}
    for group in _cut(text, order):
        for place, sentence in enumerate(group):
            nearest = sorted((abs(other - place), other) for other in range(len(group)))
            rankings[sentence] = [group[other] for _, other in nearest[1:]]
    return [rankings[sentence] for sentence in range(len(text))]


def parts_of(text: Text, reach: int | None) -> list[range]:
    """Return consecutive parts of up to `reach` words, as ranges of sentences.

    No passage is cut, so the heuristic `passage` gives the same context at every reach.
    """
    if not reach:
        return [range(len(text))]
    starts = [0]
    words = 0
    for passage in _cut(text, range(len(text))):
        size = sum(len(text[sentence]) for sentence in passage)
        if words and words + size > reach:
            starts.append(passage[0])
            words = 0
        words += size
    return [range(start, end) for start, end in pairwise([*starts, len(text)])]


def cut_into_parts(document: Document, reach: int | None) -> list[tuple[int, Document]]:
    """Return each part as a document of its own, after the index of its first sentence.

    If there are several parts, their names are numbered, as in "Emma, part 2".
    """
    parts = parts_of([sentence.tokens for sentence in document.sentences], reach)
    if len(parts) == 1:
        names = [document.name]
    else:
        names = [f"{document.name}, part {number + 1}" for number in range(len(parts))]
    return [
        (part.start, Document(name, document.sentences[part.start : part.stop]))
        for part, name in zip(parts, names, strict=True)
    ]


def _cut(text: Text, order: Iterable[int]) -> Iterator[list[int]]:
    """Yield `order` in groups of at most MOST_SENTENCES sentences and MOST_WORDS words.

    A sentence that is longer than MOST_WORDS is a group by itself.
    """
    group: list[int] = []
    for sentence in order:
        words = sum(len(text[member]) for member in (*group, sentence))
        if len(group) == MOST_SENTENCES or (group and words > MOST_WORDS):
            yield group
            group = []
        group.append(sentence)
    yield group
