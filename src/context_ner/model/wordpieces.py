"""Turns a sentence's words into the wordpieces that a model was trained on."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np

from context_ner.corpus.capitals import is_capitalised
from context_ner.corpus.documents import Span
from context_ner.prediction.inputs import NO_LABEL, Pieces

MOST_REMEMBERED = 100_000  # words; without a limit, memory would grow with every new text


class WordSplitter:
    def __init__(self, tokenizer: Any, adds_space: bool, stand_in: int) -> None:
        """Split words with a Hugging Face tokenizer.

        Args:
            adds_space: Put a space before each word, as a byte-level tokenizer sees it in text.
            stand_in: The piece for a word that yields none, such as a soft hyphen.
        """
        self.tokenizer = tokenizer
        self._space = " " if adds_space else ""
        self._stand_in = stand_in
        self._known: dict[str, list[int]] = {}

    def learn(self, words: Sequence[str]) -> None:
        """Split many words in one call to the tokenizer, which is quicker than a call for each."""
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
        """Return a sentence's pieces, each of which carries its word's label if there is one.

        Args:
            read_first: Read each word's tag at its first piece, and not at its last.
            unspaced: Stretches of words with no spaces between them, each split as one text.
        """
        self._add(words)
        ids = [self._known[word] for word in words]
        skipped = np.zeros(len(words), dtype=np.int64)
        for start, end in unspaced:
            ids[start:end], skipped[start] = self._split_run(words[start:end])
        rows = [
            (piece, is_capitalised(word), label)
            for word, own, label in zip(words, ids, labels or [NO_LABEL] * len(words), strict=True)
            for piece in own
        ]
        sizes = np.array([len(own) for own in ids])
        read_at = sizes.cumsum() - sizes + skipped if read_first else sizes.cumsum() - 1
        return Pieces(np.array(rows, dtype=np.int64), read_at)

    def piece_starts(self, text: str) -> set[int]:
        """Return the offsets in `text` at which a piece starts."""
        return {start for _, start in self._pieces_with_starts(text)}

    def _add(self, words: Sequence[str]) -> None:
        if new := list({word for word in words if word not in self._known}):
            encoded = self._encode([self._space + word for word in new])["input_ids"]
            self._known.update(zip(new, (ids or [self._stand_in] for ids in encoded), strict=True))

    def _split_run(self, words: Sequence[str]) -> tuple[list[list[int]], int]:
        """Return each word's pieces, and how many pieces at the start stand for no character."""
        ends = list(accumulate(map(len, words)))
        ids: list[list[int]] = [[] for _ in words]
        for piece, start in self._pieces_with_starts("".join(words)):
            ids[min(bisect_right(ends, start), len(words) - 1)].append(piece)
        opens_bare = len(ids[0]) > 1 and not self.tokenizer.decode(ids[0][:1]).strip()
        return [own or [self._stand_in] for own in ids], int(opens_bare)

    def _pieces_with_starts(self, text: str) -> list[tuple[int, int]]:
        encoded = self._encode(text, return_offsets_mapping=True)
        starts = (start for start, _ in encoded["offset_mapping"])
        return list(zip(encoded["input_ids"], starts, strict=True))

    def _encode(self, text: str | list[str], **options: bool) -> Any:
        return self.tokenizer(text, add_special_tokens=False, split_special_tokens=True, **options)
