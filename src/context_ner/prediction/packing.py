"""Builds packed inputs.

A packed input holds a sentence and its context as one running text, with no [SEP] between the
sentences. The model tags every word of a packed input, including the words of the context.
"""

from collections.abc import Sequence
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from context_ner.prediction.inputs import Frame, Input, Pieces, build_inputs
from context_ner.retrieval.rankings import Context

Group = tuple[int, ...]  # the indices of the sentences in one packed input, in document order


def group_of(sentence: int, context: Context) -> Group:
    return tuple(sorted((sentence, *context)))


def pack(sentences: Sequence[Pieces], frame: Frame) -> list[Input]:
    """Build the input `[CLS] sentences [SEP]`, or several overlapping inputs if one is too long.

    If context-ner trained the model, its predictions are taken at every wordpiece, and `word_means`
    later averages them for each word. For any other model, the predictions are taken only at each
    word's first wordpiece.
    """
    rows = np.concatenate([sentence.rows for sentence in sentences])
    read_at = np.arange(len(rows))
    if frame.is_third_party:
        starts = accumulate((len(sentence.rows) for sentence in sentences), initial=0)
        read_at = np.concatenate([s.word_ends + n for s, n in zip(sentences, starts, strict=False)])
    return build_inputs([Pieces(rows, read_at)], 0, (), frame)


def word_means(by_piece: NDArray[np.floating], sentences: Sequence[Pieces]) -> NDArray[np.floating]:
    """Average the rows of `by_piece` over each word's wordpieces, and return a row for each word.

    `by_piece` has a row for each wordpiece of `sentences`.
    """
    sizes = np.concatenate([np.diff(sentence.word_ends, prepend=-1) for sentence in sentences])
    means: NDArray[np.floating] = np.add.reduceat(by_piece, sizes.cumsum() - sizes) / sizes[:, None]
    return means
