"""Ways to show a document to the model. In each, every word of an input is tagged."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from context_ner.corpus.capitals import is_capitalised
from context_ner.prediction.inputs import Frame, Input, Pieces, build_inputs
from context_ner.prediction.skimming import nameless_sentences
from context_ner.tagging.sampling import without_opening_capitals

Text = Sequence[tuple[str, ...]]
Group = list[int]  # the sentences of one input

PIECES = 256


def sentences(text: Text, _sizes: Sequence[int]) -> list[Group]:
    return [[number] for number in _named(text)]


def passages(text: Text, sizes: Sequence[int]) -> list[Group]:
    """Consecutive sentences: local context."""
    return list(_pack(range(len(text)), sizes))


def concordances(text: Text, sizes: Sequence[int]) -> list[Group]:
    """Each sentence beside the others that hold its rarest repeated name: global context."""
    names = [
        {word.lower() for word in words if is_capitalised(word) and len(word) > 1}
        for words in without_opening_capitals(text)
    ]
    counts = Counter(name for each in names for name in each)

    def rarest(number: int) -> tuple[bool, int, str]:
        keys = ((counts[name] == 1, counts[name], name) for name in names[number])
        return min(keys, default=(True, 1, ""))

    return [sorted(group) for group in _pack(sorted(_named(text), key=rarest), sizes)]


VIEWS: dict[str, Callable[[Text, Sequence[int]], list[Group]]] = {
    "sentences": sentences,
    "passages": passages,
    "concordances": concordances,
}


def lay_out(group: Group, document: Sequence[Pieces], frame: Frame) -> list[Input]:
    parts = [document[number] for number in group]
    starts = np.cumsum([0, *(len(part.rows) for part in parts)])
    ends = [part.word_ends + start for part, start in zip(parts, starts, strict=False)]
    whole = Pieces(np.concatenate([part.rows for part in parts]), np.concatenate(ends))
    return build_inputs([whole], 0, (), frame)


def _named(text: Text) -> list[int]:
    return sorted(set(range(len(text))) - set(nameless_sentences(text)))


def _pack(order: Sequence[int], sizes: Sequence[int]) -> Iterator[Group]:
    group: Group = []
    for number in order:
        if group and sum(sizes[n] for n in [*group, number]) > PIECES:
            yield group
            group = []
        group.append(number)
    if group:
        yield group
