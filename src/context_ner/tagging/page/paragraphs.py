"""Cuts a book's paragraphs into pieces, so that its HTML page can mark mentions and italics."""

import re
from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from context_ner.corpus.documents import Span
from context_ner.tagging.book import TaggedBook
from context_ner.tagging.mentions import Mention

UNDERSCORED = re.compile(r"(?<!\w)_(?![\s_])[^_]+_(?!_)")
# This matches a line break after a hyphen inside a word. Such a break comes from typesetting, so
# the page does not show it.
CUT_WORD = re.compile(r"(?<=\w[-\xad¬])\n(?=[a-z])")


class TextRun(NamedTuple):
    """A stretch of a paragraph, which is either one mention or the text between mentions."""

    pieces: list[tuple[str, bool]]  # each piece of text, and whether it is in italics
    mention: Mention | None = None


class Paragraph(NamedTuple):
    start: int
    runs: list[TextRun]
    is_heading: bool
    # This is true if no blank line should precede the paragraph, as between two lines of a stanza.
    is_next_line: bool


def paragraphs_of(book: TaggedBook) -> Iterator[Paragraph]:
    source, text = book._source, book.text
    underscored = [
        m.span() for span in source.paragraphs for m in UNDERSCORED.finditer(text, *span)
    ]
    marks = {place for start, end in underscored for place in (start, end - 1)}
    edges = _edges([*source.italics, *underscored])

    def pieces(start: int, end: int) -> list[tuple[str, bool]]:
        cuts = pairwise([start, *edges[bisect_right(edges, start) : bisect_left(edges, end)], end])
        found = []
        for a, b in cuts:
            if a < b:
                # The underscores that mark italics in plain text are not shown.
                first = a + 1 if a in marks else a
                stop = b - 1 if b - 1 in marks else b
                is_italic = bisect_right(edges, a) % 2 == 1
                found.append((CUT_WORD.sub("", text[first:stop]), is_italic))
        return found

    pending, headings = deque(book.mentions), set(source.headings)
    for start, end in source.paragraphs:
        runs, position = [], start
        while pending and pending[0].start < end:
            mention = pending.popleft()
            runs += [
                TextRun(pieces(position, mention.start)),
                TextRun(pieces(mention.start, mention.end), mention),
            ]
            position = mention.end
        is_next_line = source.keeps_lines and start > 1 and text[start - 2] != "\n"
        yield Paragraph(
            start, [*runs, TextRun(pieces(position, end))], start in headings, is_next_line
        )


def _edges(spans: Sequence[Span]) -> list[int]:
    """Return the offsets at which italics start and end, as `[start, end, start, end, ...]`.

    Overlapping spans are merged first.
    """
    edges: list[int] = []
    for start, end in sorted(spans):
        if edges and start < edges[-1]:
            edges[-1] = max(edges[-1], end)
        else:
            edges += [start, end]
    return edges
