"""Builds model inputs from a sentence and its context.

Each input also records the positions at which the model predicts the tags of the sentence's words.
"""

from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from context_ner.retrieval.rankings import Context

Array = NDArray[np.int64]

# A sequence of wordpieces is stored as an array with one row for each wordpiece, and three columns.
# ID is the wordpiece's index in the vocabulary. CAPITAL is 1 if the wordpiece belongs to a
# capitalised word, and otherwise 0. LABEL is the index of the word's gold tag, or NO_LABEL.
ID, CAPITAL, LABEL = range(3)
NO_LABEL = -100  # torch's cross-entropy loss ignores positions with this label


@dataclass(frozen=True)
class Pieces:
    """One sentence as wordpieces."""

    rows: Array
    # For each word, the index of the row at which the model predicts the word's tag. For a model
    # that context-ner trained, that row is the word's last wordpiece. For any other model, it is
    # the word's first wordpiece.
    word_ends: Array

    def words(self) -> list["Pieces"]:
        """Split the sentence into one `Pieces` object for each word.

        This works only for a model that context-ner trained, because `word_ends` must point to each
        word's last wordpiece.
        """
        return [
            Pieces(rows, np.array([len(rows) - 1]))
            for rows in np.split(self.rows, self.word_ends[:-1] + 1)
        ]


# The context sentences that come before the sentence to be tagged, and those that come after it.
Sides = tuple[list[Pieces], list[Pieces]]


@dataclass(frozen=True)
class Frame:
    """The layout that an encoder expects of an input: its special tokens and its length limit."""

    cls_id: int
    sep_id: int
    max_length: int
    # Whether the model reads a sentence and its context as one running text, with no [SEP] between
    # them. packing.py builds such inputs.
    is_packed: bool = False
    # Whether the model was trained outside context-ner. Such a model always gets a sentence and its
    # context as one running text. It predicts each word's tag at the word's first wordpiece.
    is_third_party: bool = False


@dataclass(frozen=True)
class Input:
    """One sequence of wordpieces for the model, with its special tokens."""

    rows: Array
    read_at: Array  # the indices of the rows at which the model's predictions are needed
    truncated: bool


def build_inputs(
    document: Sequence[Pieces],
    sentence: int,
    context: Context,
    frame: Frame,
    label_context: bool = True,
    rearrange: Callable[[list[Pieces], list[Pieces]], Sides] | None = None,
) -> list[Input]:
    """Build the input `[CLS] earlier context [SEP] sentence [SEP] later context [SEP]`.

    If the input is too long for the encoder, wordpieces are removed from the start of the earlier
    context and from the end of the later context.

    If the sentence alone is too long, it is split over several inputs without context. Taken in
    order, the `read_at` arrays of those inputs list each word of the sentence exactly once.
    """
    target = document[sentence]
    room = frame.max_length - 2 - len(target.rows)
    if room < 0:
        return list(_windows(target, frame))
    nothing = target.rows[:0]
    sep = _special(frame.sep_id)
    others = [document[index] for index in context]
    before = bisect(context, sentence)
    earlier, later = others[:before], others[before:]
    if rearrange and context:
        earlier, later = rearrange(earlier, later)
    left = np.concatenate([*(each.rows for each in earlier), sep]) if earlier else nothing
    right = np.concatenate([sep, *(each.rows for each in later)]) if later else nothing
    if not label_context:
        left[:, LABEL] = NO_LABEL
        right[:, LABEL] = NO_LABEL
    truncated = len(left) + len(right) > room
    if truncated:
        keep_left = min(len(left), max(room // 2, room - len(right)))
        keep_right = min(len(right), room - keep_left)
        # The earlier or the later context is dropped if only one of its wordpieces fits, because
        # that wordpiece would be just the [SEP].
        left = left[-keep_left:] if keep_left > 1 else nothing
        right = right[:keep_right] if keep_right > 1 else nothing
    rows = np.concatenate([_special(frame.cls_id), left, target.rows, right, sep])
    return [Input(rows, target.word_ends + 1 + len(left), truncated)]


def _windows(target: Pieces, frame: Frame) -> Iterator[Input]:
    """Split a sentence that is too long for the encoder into windows, and yield an input for each.

    The windows overlap, so that a word next to a cut is tagged in a window that also holds the
    words on both sides of it.
    """
    width = frame.max_length - 2
    length = len(target.rows)
    margin = width // 4
    stride = width - 2 * margin
    for own_start in range(0, length, stride):
        start = min(max(0, own_start - margin), length - width)
        window = target.rows[start : start + width]
        owned = (own_start <= target.word_ends) & (target.word_ends < own_start + stride)
        rows = np.concatenate([_special(frame.cls_id), window, _special(frame.sep_id)])
        yield Input(rows, target.word_ends[owned] - start + 1, truncated=True)


@cache
def _special(piece_id: int) -> Array:
    return np.array([[piece_id, 0, NO_LABEL]])
