"""Splits raw text into lines, and groups the lines into paragraphs."""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

import regex

from context_ner.corpus.documents import Span
from context_ner.corpus.english import FUNCTION_WORDS
from context_ner.corpus.given_names import is_given_name
from context_ner.corpus.titles import PARTICLES, is_title

WIDEST_WRAP = 200  # A line with more characters was not wrapped, so it is a whole paragraph.
NARROWEST_WRAP = 40
LONGEST_TITLE = 120
LINES_TO_SHOW_A_WRAP = 20
# Other modules write this zero-width space over text that they remove, such as a page header, so
# that later offsets stay the same. It does not count towards a line's width.
FILLER = "\u200b"
# A line is short if it fills less than this share of the width at which the text was wrapped.
SHORT_LINE = 0.6

_BREAK = regex.compile(r"\r*\n|[\r\v\f\x85\u2028\u2029]")
_WORD = regex.compile(r"\p{L}[\p{L}\p{M}'’ʼ]*")
# A speaker's name in a play, such as "HAMLET: ".
_SPEAKER = regex.compile(r"\p{Lu}[\p{Lu} ]{2,30}[.:]\s")
_SENTENCE_END = regex.compile(r"[.?!…。？！][\"'”’»)\]_*]*$")


class Line(NamedTuple):
    start: int
    end: int
    text: str  # The line without the white space around it.


def find_lines(text: str, body: Span) -> Iterator[Line]:
    """Yield the lines within `body`. Unicode's paragraph separator counts as a blank line."""
    start, end = body
    for line_break in _BREAK.finditer(text, start, end):
        yield _line(text, start, line_break.start())
        start = line_break.end()
        if line_break[0] == "\u2029":
            yield Line(start, start, "")
    yield _line(text, start, end)


def _line(text: str, start: int, end: int) -> Line:
    start = end - len(text[start:end].lstrip())
    stripped = text[start:end].rstrip()
    return Line(start, start + len(stripped), stripped.replace(FILLER, "").strip())


def ends_a_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.search(line[-10:]))


def is_in_title_case(line: str) -> bool:
    words = _WORD.findall(line) if len(line) <= LONGEST_TITLE else []
    if not words or not words[0][0].isupper():
        return False
    return all(w[0].isupper() or w in FUNCTION_WORDS or w in PARTICLES for w in words)


def is_prose(line: str) -> bool:
    """Return whether a line reads as running text, as opposed to a heading."""
    return len(line) > LONGEST_TITLE or (
        ends_a_sentence(line) and not is_in_title_case(line.lstrip("_*")) and line != line.upper()
    )


def find_paragraphs(lines: Sequence[Line], headings: Container[int]) -> Iterator[Span]:
    """Yield the span of each paragraph. `headings` holds the offsets at which headings start.

    A paragraph ends at a blank line or at a heading. It also ends at a line break that the writer
    made on purpose, as opposed to a break that only wraps the text.
    """
    widths = sorted(len(line.text) for line in lines if 0 < len(line.text) <= WIDEST_WRAP)
    wrap = widths[len(widths) * 3 // 4] if len(widths) >= LINES_TO_SHOW_A_WRAP else 0
    block: list[Line] = []
    for line in lines:
        if not line.text or line.start in headings:
            yield from _paragraphs_of(block, wrap)
            block = []
            if line.text:
                yield line.start, line.end
        else:
            block.append(line)
    yield from _paragraphs_of(block, wrap)


def _paragraphs_of(lines: Sequence[Line], wrap: int) -> Iterator[Span]:
    """Split a run of non-blank lines into paragraphs.

    `wrap` is the text's usual line width, or 0 if the text has too few lines to show that width.
    """
    is_wrapped = all(len(line.text) <= WIDEST_WRAP for line in lines)
    first = 0
    for number, line in enumerate(lines):
        is_last = number + 1 == len(lines)
        before = lines[number - 1].text
        opens = number == first or before[-1] in ":.," or is_in_title_case(before)
        if is_last or not is_wrapped or _was_ended(line.text, lines[number + 1].text, opens, wrap):
            yield lines[first].start, line.end
            first = number + 1


def _was_ended(line: str, following: str, opens: bool, wrap: int) -> bool:
    """Return whether the writer ended a line on purpose, as in a list of names or a signature.

    `opens` is true if the line starts a paragraph, or follows a line that may introduce a name.
    """
    words = line.split()
    if _SPEAKER.match(following) and not line[-1].isalnum() and not is_title(words[-1]):
        return True
    ends_in_a_title = is_title(words[-1]) and not (
        len(words) > 1 and is_in_title_case(line) and is_given_name(words[0])
    )
    if (
        not (line[-1].isalnum() and following[0].isupper())
        or ends_in_a_title
        or words[-1] in PARTICLES
    ):
        return False
    if len(line) + len(following.split()[0]) < SHORT_LINE * wrap:
        return True
    is_a_name = is_in_title_case(line) and words[0].lower() not in FUNCTION_WORDS
    return opens and is_a_name and words[-1][0].isupper() and len(line) < NARROWEST_WRAP
