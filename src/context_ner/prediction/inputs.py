"""Lays a sentence and its context out as model inputs, and keeps track of where its words went."""

from bisect import bisect
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from numpy.typing import NDArray

from context_ner.retrieval.rankings import Context

Array = NDArray[np.int64]

# A sequence of wordpieces is an array with a row for each piece, and these columns.
ID, CAPITAL, LABEL = range(3)
NO_LABEL = -100  # torch's cross-entropy skips it


@dataclass(frozen=True)
class Pieces:
    """One sentence as wordpieces."""

    rows: Array
    # The row that decides each word's tag. It is the word's last piece for a model that we trained,
    # and its first piece for a third-party model.
    word_ends: Array

    def words(self) -> list["Pieces"]:
        """Split a sentence of one of our own models into its words."""
        return [
            Pieces(rows, np.array([len(rows) - 1]))
            for rows in np.split(self.rows, self.word_ends[:-1] + 1)
        ]


Sides = tuple[list[Pieces], list[Pieces]]  # the context before a sentence, and that after it


@dataclass(frozen=True)
class Frame:
    """The layout that an encoder expects of an input: its special tokens and its length limit."""

    cls_id: int
    sep_id: int
    max_length: int
    # Whether a sentence and its context are read as one running text: see packing.py.
    is_packed: bool = False
    # Whether someone else trained the model. Such a model reads running text, and gives each word's
    # tag at its first piece.
    is_third_party: bool = False


@dataclass(frozen=True)
class Input:
    """One sequence of wordpieces for the model, with its special tokens."""

    rows: Array
    read_at: Array  # the rows whose predictions are the tags of the sentence's words
    truncated: bool


def build_inputs(
    document: Sequence[Pieces],
    sentence: int,
    context: Context,
    frame: Frame,
    label_context: bool = True,
    rearrange: Callable[[list[Pieces], list[Pieces]], Sides] | None = None,
) -> list[Input]:
    """Lay a sentence out as `[CLS] earlier context [SEP] sentence [SEP] later context [SEP]`.

    If that is too long for the encoder, the context is cut from its outer ends. A sentence that is
    too long by itself gives several inputs, whose `read_at` cover each of its words once and in
    order.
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
        # A side with room for only one piece is dropped, because it would be just its [SEP].
        left = left[-keep_left:] if keep_left > 1 else nothing
        right = right[:keep_right] if keep_right > 1 else nothing
    rows = np.concatenate([_special(frame.cls_id), left, target.rows, right, sep])
    return [Input(rows, target.word_ends + 1 + len(left), truncated)]


def _windows(target: Pieces, frame: Frame) -> Iterator[Input]:
    """Yield a sentence that is too long for one input as several windows.

    The windows overlap, so that no word is tagged from the very edge of one.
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
