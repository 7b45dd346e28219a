"""Names a mention by the words around it, so that a decision outlives edits elsewhere."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from itertools import pairwise

from context_ner.corpus.tags import Entity
from context_ner.correction.book import Book

WORDS_AROUND = 4
CONTEXT_WORDS = 8  # shown on each side of a mention
LEAST_LIKENESS = 0.75  # of a passage to the one that was shown, after an edit
LEAST_LEAD = 0.15  # over the next most like it


def code_of(*parts: object) -> str:
    """Ten letters. With digits, a spreadsheet might take a code for a number or a date."""
    digest = hashlib.sha256("\t".join(map(str, parts)).encode()).digest()
    return "".join(chr(ord("a") + byte % 26) for byte in digest[:10])


class Places:
    """A place is the code of a mention's first token, then a dash and that of its last."""

    def __init__(self, books: Iterable[Book]) -> None:
        self._codes = {book.name: _token_codes(book) for book in books}
        self._tokens = {
            code: (name, index)
            for name, codes in self._codes.items()
            for index, code in enumerate(codes)
        }

    def name(self, book: str, span: Entity) -> str:
        codes = self._codes[book]
        return "-".join(dict.fromkeys([codes[span.start], codes[span.end - 1]]))

    def find(self, place: str) -> tuple[str, int, int] | None:
        """The book, start and end; None if the text there has changed."""
        codes = place.split("-")
        first, last = self._tokens.get(codes[0]), self._tokens.get(codes[-1])
        if first and last and first[0] == last[0] and first[1] <= last[1]:
            return first[0], first[1], last[1] + 1
        return None


def passage_of(book: Book, start: int, end: int) -> tuple[str, str, str]:
    """The words before a mention, its own, and those after."""
    before, after = book.text(start - CONTEXT_WORDS, start), book.text(end, end + CONTEXT_WORDS)
    return before, book.text(start, end), after


def find_again(book: Book, mention: str, context: str) -> Iterator[tuple[int, int]]:
    """The mentions that a row's passages still plainly show, though a word nearby has changed."""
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
