"""Builds packed inputs.

A packed input holds a sentence and its context as one running text, in which every word is tagged.
"""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from context_ner.prediction.inputs import Frame, Input, Pieces, build_inputs
from context_ner.retrieval.rankings import Context

Group = tuple[int, ...]  # the sentences of one input, in document order


def group_of(sentence: int, context: Context) -> Group:
    return tuple(sorted((sentence, *context)))


def pack(sentences: Sequence[Pieces], frame: Frame) -> list[Input]:
    """Lay sentences out as `[CLS] sentences [SEP]`, in overlapping windows if they are too long.

    A model that we trained is read at every piece. A third-party model is read at one piece a word.
    """
    rows = np.concatenate([sentence.rows for sentence in sentences])
    read_at = np.arange(len(rows))
    if frame.is_third_party:
        starts = accumulate((len(sentence.rows) for sentence in sentences), initial=0)
        read_at = np.concatenate([s.word_ends + n for s, n in zip(sentences, starts, strict=False)])
    return build_inputs([Pieces(rows, read_at)], 0, (), frame)


def word_means(by_piece: NDArray[np.floating], sentences: Sequence[Pieces]) -> NDArray[np.floating]:
    """Return the mean of each word's rows, given a row for each wordpiece of these sentences."""
    sizes = np.concatenate([np.diff(sentence.word_ends, prepend=-1) for sentence in sentences])
    means: NDArray[np.floating] = np.add.reduceat(by_piece, sizes.cumsum() - sizes) / sizes[:, None]
    return means
