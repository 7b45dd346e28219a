"""Identifies a mention by the words around it, rather than by its token index.

A reviewer decides about mentions in a spreadsheet, the review sheet. Each decision must still reach
its mention after the user has edited other parts of the book.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import pairwise

from context_ner.corpus.tags import Entity
from context_ner.correction.book import Book

WORDS_AROUND = 4
CONTEXT_WORDS = 8  # A review sheet shows this many words on each side of a mention.
# If the words around a mention were edited, `find_again` compares each candidate passage with the
# passage in the review sheet. The best candidate needs at least this similarity, from 0 to 1.
LEAST_LIKENESS = 0.75
# The best candidate's similarity must also exceed the second best's by at least this much.
LEAST_LEAD = 0.15


def code_of(*parts: object) -> str:
    """Return a code of ten letters, which is a hash of `parts`.

    The code has no digits, because a spreadsheet might take a code with digits for a number or a
    date.
    """
    digest = hashlib.sha256("\t".join(map(str, parts)).encode()).digest()
    return "".join(chr(ord("a") + byte % 26) for byte in digest[:10])


class Places:
    """Converts between mentions and the strings in a review sheet's `places` column.

    Each token has a ten-letter code, and a *place* is a string of such codes that locates a
    mention. The place of a one-token mention is that token's code. The place of a longer mention is
    the codes of its first and last tokens, joined by a dash.
    """

    def __init__(self, books: Iterable[Book]) -> None:
        self._codes = {book.name: _token_codes(book) for book in books}
        self._tokens = {
            code: (name, index)
            for name, codes in self._codes.items()
            for index, code in enumerate(codes)
        }

    def name(self, book: str, span: Entity) -> str:
        """Return the place of a span."""
        codes = self._codes[book]
        return "-".join(dict.fromkeys([codes[span.start], codes[span.end - 1]]))

    def find(self, place: str) -> tuple[str, int, int] | None:
        """Return the book, start and end of a place, or None if the text there has changed."""
        codes = place.split("-")
        first, last = self._tokens.get(codes[0]), self._tokens.get(codes[-1])
        if first and last and first[0] == last[0] and first[1] <= last[1]:
            return first[0], first[1], last[1] + 1
        return None


def passage_of(book: Book, start: int, end: int) -> tuple[str, str, str]:
    """Return the words before a mention, the mention itself, and the words after it."""
    before, after = book.text(start - CONTEXT_WORDS, start), book.text(end, end + CONTEXT_WORDS)
    return before, book.text(start, end), after


def find_again(book: Book, mention: str, context: str) -> Iterator[tuple[int, int]]:
    """Yield the start and end of each mention that a row of a review sheet shows.

    `mention` and `context` are cells of that row. `context` holds passages in which the mention is
    in square brackets. The book may have been edited since, so each passage is matched by
    similarity. A passage is skipped unless one occurrence of `mention` in the book is clearly its
    best match.
    """
    words = tuple(mention.split())
    starts = [n for n in range(len(book.tokens)) if book.tokens[n : n + len(words)] == words]
    parts = [part.replace("‖", "").split() for part in context.split(f"[{mention}]")]
    for before, after in pairwise(parts):
        shown = [*before[-CONTEXT_WORDS:], *words, *after[:CONTEXT_WORDS]]
        likeness = {
            n: SequenceMatcher(
                None, shown, " ".join(passage_of(book, n, n + len(words))).split()
            ).ratio()
            for n in starts
        }
        second, best = sorted([0.0, 0.0, *likeness.values()])[-2:]
        if best >= LEAST_LIKENESS and best - second >= LEAST_LEAD:
            start = max(likeness, key=likeness.__getitem__)
            yield start, start + len(words)


def _token_codes(book: Book) -> list[str]:
    """Return a code for each token, made from the book's name and the words around the token."""
    # Never change how these codes are made, because users' saved review sheets contain them.
    seen: Counter[str] = Counter()
    codes = []
    for index, token in enumerate(book.tokens):
        before = book.text(index - WORDS_AROUND, index)
        after = book.text(index + 1, index + 1 + WORDS_AROUND)
        passage = f"{before}\t{token}\t{after}"
        seen[passage] += 1
        codes.append(code_of(book.name, passage, seen[passage]))
    return codes
