"""Identifies a mention by the words around it, so that a decision survives edits elsewhere."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import pairwise

from context_ner.corpus.tags import Entity
from context_ner.correction.book import Book

WORDS_AROUND = 4
CONTEXT_WORDS = 8  # A review sheet shows this many words on each side of a mention.
# To be found again, an edited passage must be this similar to the one that the sheet showed.
LEAST_LIKENESS = 0.75
LEAST_LEAD = 0.15  # Its similarity must also exceed that of the next best passage by this much.


def code_of(*parts: object) -> str:
    """Return a hash of `parts` as ten letters.

    The code has no digits, because a spreadsheet might then take it for a number or a date.
    """
    digest = hashlib.sha256("\t".join(map(str, parts)).encode()).digest()
    return "".join(chr(ord("a") + byte % 26) for byte in digest[:10])


class Places:
    """Converts between mentions and the codes in a review sheet's `places` column.

    A place is the code of a mention's first token. If the mention has several tokens, a dash and
    the code of its last token follow.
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
    """Yield the start and end of the mentions in a row's `context`, though nearby words changed.

    A mention is found only if one passage of the book is clearly the most similar.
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
    # Sheets that users keep depend on these codes: never change how they are made.
    seen: Counter[str] = Counter()
    codes = []
    for index, token in enumerate(book.tokens):
        before = book.text(index - WORDS_AROUND, index)
        after = book.text(index + 1, index + 1 + WORDS_AROUND)
        passage = f"{before}\t{token}\t{after}"
        seen[passage] += 1
        codes.append(code_of(book.name, passage, seen[passage]))
    return codes
