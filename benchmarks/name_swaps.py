"""Swaps a book's names for unfamiliar ones, so that a model in training must read their context."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from context_ner.corpus.documents import Document
from context_ner.names.titles import is_title

SYLLABLE = re.compile(r"[^aeiouy]*[aeiouy]+(?:[^aeiouy]+$)?")
COMMON_WORDS = 0.35  # of the new names, as a fantasy novel has its Rain and its Whisper
COMMONEST = 300  # these words are no one's name


class NameSwapper:
    """Its new names are made from the training books alone."""

    def __init__(self, books: Sequence[Document]) -> None:
        tokens = (token for book in books for s in book.sentences for token in s.tokens)
        self.counts = Counter(token for token in tokens if token.isalpha() and token.islower())
        rarer = self.counts.most_common()[COMMONEST:]
        self.words = [word for word, count in rarer if count > 2 and 3 < len(word) < 9]
        names = sorted({name for book in books for name in self._names(book)})
        self.syllables = [parts for name in names if (parts := SYLLABLE.findall(name.lower()))]

    def swap(self, book: Document, share: float, rng: Random) -> Document:
        """A name that is swapped is swapped in all its mentions."""
        new = {name: self._new_name(rng) for name in self._names(book) if rng.random() < share}
        new |= {name.upper(): other.upper() for name, other in new.items()}
        swapped = (
            replace(
                s,
                tokens=tuple(
                    token if tag == "O" else new.get(token, token)
                    for token, tag in zip(s.tokens, s.tags, strict=True)
                ),
            )
            for s in book.sentences
        )
        return replace(book, sentences=tuple(swapped))

    def _names(self, book: Document) -> list[str]:
        """Words such as Street and Captain stay: they tell a name's type."""
        return sorted(
            {
                token
                for s in book.sentences
                for token, tag in zip(s.tokens, s.tags, strict=True)
                if tag != "O" and token.isalpha() and token.istitle() and len(token) > 2
                if not is_title(token) and self.counts[token.lower()] < 3
            }
        )

    def _new_name(self, rng: Random) -> str:
        if rng.random() < COMMON_WORDS:
            return rng.choice(self.words).title()
        first, middle, last = rng.choices(self.syllables, k=3)
        inside = [rng.choice(middle)] * (rng.random() < 0.4)
        return "".join([first[0], *inside, last[-1]]).title()
