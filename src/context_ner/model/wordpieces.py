"""Splits a sentence's words into wordpieces, the subword units that a model reads."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from context_ner.corpus.capitals import is_capitalised
from context_ner.corpus.documents import Span
from context_ner.prediction.inputs import NO_LABEL, Pieces

# Each word's wordpieces are cached. The cache is emptied once it holds more than this many words,
# because it would otherwise grow with every new text.
MOST_REMEMBERED = 100_000


class WordSplitter:
    def __init__(self, tokenizer: Any, adds_space: bool, stand_in: int) -> None:
        """Prepare to split words with a Hugging Face tokenizer.

        Args:
            adds_space: Whether to put a space before each word. A byte-level tokenizer needs that
                space to split the word as it would in running text.
            stand_in: The wordpiece id to use for a word for which the tokenizer returns no
                wordpieces, such as a soft hyphen.
        """
        self.tokenizer = tokenizer
        self._space = " " if adds_space else ""
        self._stand_in = stand_in
        self._known: dict[str, list[int]] = {}

    def learn(self, words: Sequence[str]) -> None:
        """Split many words in one call to the tokenizer, and cache their wordpieces.

        This is faster than calling the tokenizer once for each word.
        """
        if len(self._known) > MOST_REMEMBERED:
            self._known.clear()
        self._add(words)

    def ids_of(self, word: str) -> list[int]:
        self._add([word])
        return self._known[word]

    def split(
        self,
        words: Sequence[str],
        labels: Sequence[int] = (),
        read_first: bool = False,
        unspaced: Sequence[Span] = (),
    ) -> Pieces:
        """Split a sentence's words into wordpieces.

        Args:
            labels: A label id for each word, or nothing. Every wordpiece gets its word's label.
            read_first: Whether to take a word's predicted tag from its first wordpiece. By default,
                the tag comes from the last wordpiece.
            unspaced: The (start, end) word indices of each stretch that is written without spaces,
                as Chinese is. The words of such a stretch are joined before they are tokenised.
        """
        self._add(words)
        ids = [self._known[word] for word in words]
        skipped = np.zeros(len(words), dtype=np.int64)
        for start, end in unspaced:
            run_ids, empty_pieces = self._split_run(words[start:end])
            ids[start:end] = run_ids
            skipped[start] = empty_pieces
        rows = [
            (piece, is_capitalised(word), label)
            for word, own, label in zip(words, ids, labels or [NO_LABEL] * len(words), strict=True)
            for piece in own
        ]
        sizes = np.array([len(own) for own in ids])
        ends = sizes.cumsum()
        read_at = ends - sizes + skipped if read_first else ends - 1
        return Pieces(np.array(rows, dtype=np.int64), read_at)

    def piece_starts(self, text: str) -> set[int]:
        """Return the character offsets in `text` at which a wordpiece starts."""
        return {start for _, start in self._pieces_with_starts(text)}

    def _add(self, words: Sequence[str]) -> None:
        if new := list({word for word in words if word not in self._known}):
            encoded = self._encode([self._space + word for word in new])["input_ids"]
            self._known.update(zip(new, (ids or [self._stand_in] for ids in encoded), strict=True))

    def _split_run(self, words: Sequence[str]) -> tuple[list[list[int]], int]:
        """Join words that are written without spaces, and split the joined text into wordpieces.

        Returns:
            The wordpiece ids of each word, and the number of leading wordpieces (0 or 1) that
                correspond to no character of the text.
        """
        ends = list(accumulate(map(len, words)))
        ids: list[list[int]] = [[] for _ in words]
        for piece, start in self._pieces_with_starts("".join(words)):
            ids[min(bisect_right(ends, start), len(words) - 1)].append(piece)
        # Some tokenizers begin with a wordpiece that only marks the start of a word, such as "▁".
        opens_with_a_mark = len(ids[0]) > 1 and not self.tokenizer.decode(ids[0][:1]).strip()
        empty_pieces = 1 if opens_with_a_mark else 0
        return [own or [self._stand_in] for own in ids], empty_pieces

    def _pieces_with_starts(self, text: str) -> list[tuple[int, int]]:
        encoded = self._encode(text, return_offsets_mapping=True)
        starts = (start for start, _ in encoded["offset_mapping"])
        return list(zip(encoded["input_ids"], starts, strict=True))

    def _encode(self, text: str | list[str], **options: bool) -> Any:
        return self.tokenizer(text, add_special_tokens=False, split_special_tokens=True, **options)
