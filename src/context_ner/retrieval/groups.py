"""Divides a document's sentences into small groups, and cuts a document into larger parts.

A "group" is a set of sentences that serve as context for one another. A "passage" is a group whose
sentences are consecutive in the document.

A "part" consists of one or more consecutive passages. Parts are used to limit how much of a long
document a method may use. Context is then retrieved only from the sentence's own part, and decoding
averages a word's probabilities only over that part. The "reach" is the size limit of a part, in
words.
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
    """Return the sentences' indices in an order that brings together sentences with the same name.

    Here a name is a word whose capitalisation suggests that it is a name. A name is "shared" if it
    occurs in more than one sentence.

    The sentences with a shared name come first, and each is sorted by its rarest shared name. Next
    come the sentences that have only unshared names. Sentences without names come last.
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
    """Divide the sentences into groups, and return for each sentence the others in its group.

    `order` lists the indices of all sentences, and each group is a consecutive slice of that list.
    The other sentences of a group are sorted by their distance from the sentence in `order`,
    nearest first.
    """
    rankings = {}
    for group in _cut(text, order):
        for place, sentence in enumerate(group):
            nearest = sorted((abs(other - place), other) for other in range(len(group)))
            rankings[sentence] = [group[other] for _, other in nearest[1:]]
    return [rankings[sentence] for sentence in range(len(text))]


def parts_of(text: Text, reach: int | None) -> list[range]:
    """Cut a text into parts of up to `reach` words, and return each as a range of sentences.

    The cuts fall only between passages, so a passage with more than `reach` words stays whole. The
    heuristic `passage` uses a sentence's passage as its context. That heuristic therefore gives the
    same context for every value of `reach`.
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
    """Cut a document into parts, and return a pair for each part.

    A pair holds the index of the part's first sentence, and the part as a `Document` of its own. If
    there are several parts, their document names are numbered, as in "Emma, part 2".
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
    """Split the sentence indices in `order` into consecutive groups, and yield each group.

    A group has at most MOST_SENTENCES sentences and MOST_WORDS words. The exception is a sentence
    with more than MOST_WORDS words, which forms a group by itself.
    """
    group: list[int] = []
    for sentence in order:
        words = sum(len(text[member]) for member in (*group, sentence))
        if len(group) == MOST_SENTENCES or (group and words > MOST_WORDS):
            yield group
            group = []
        group.append(sentence)
    yield group
