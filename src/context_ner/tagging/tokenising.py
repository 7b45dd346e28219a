"""Finds the paragraphs, sentences and tokens of a novel, as places in its unchanged text.

Tokens are like those of the paper's corpus: `Mr.`, `did`, `n't`, `'s`, `d'Artagnan`, `--`.
"""

from collections.abc import Iterable, Iterator

import regex

from context_ner.files.text import LINE_BREAK
from context_ner.names.titles import ABBREVIATED_TITLES

Span = tuple[int, int]  # offsets in characters

WIDEST_WRAP = 200  # a longer line is a whole paragraph
_ABBREVIATIONS = "|".join(sorted({*ABBREVIATED_TITLES, "Mt"} - {"M"}))  # M. is read as an initial

_IDEOGRAPH = r"[\p{Han}\p{Hiragana}\p{Katakana}]"  # written without spaces, so each is a token
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--{_IDEOGRAPH}]"
_CLITIC = rf"(?i:n['’]t|['’](?:s|ll|re|ve|d|m))(?!{_LETTER})"
TOKEN = regex.compile(
    rf"""
      (?:{_ABBREVIATIONS}|{_ABBREVIATIONS.upper()})\. | (?:\p{{L}}\.){{2,}} | (?!I)\p{{Lu}}\.(?!\.)
    | \d+(?:[.,:]\d+)++(?!{_LETTER})
    | (?<=\S){_CLITIC}
    | {_LETTER}(?:(?!{_CLITIC})(?:[-'’\p{{Cf}}]?{_LETTER}))*+
    | -{{2,}} | \.{{2,}} | `` | ''
    | (?![\s\p{{Cc}}\p{{Cf}}])\X
    """,
    regex.VERBOSE | regex.VERSION1,
)
HEADING = regex.compile(
    r"(?:Chapter|Volume|Book|Part|CHAPTER|VOLUME|BOOK|PART)\s+(?:\d+|[IVXLC]+|\p{Lu}\p{L}+)\.?"
)
END_MARK = regex.compile(r"[.?!…。？！]+")
NEVER_OPENS = frozenset("”’»)]」』.?!…")
CARRIES_ON = frozenset(",;:")


def find_paragraphs(text: str) -> Iterator[Span]:
    """A blank line ends one, and so does a heading or a line that is not wrapped."""
    block: list[Span] = []
    for start, end in _lines(text):
        line = text[start:end].strip()
        is_heading = bool(HEADING.fullmatch(line))
        if not line or is_heading:
            yield from _paragraphs_of(block)
            block = []
        if is_heading:
            yield start, end
        elif line:
            block.append((start, end))
    yield from _paragraphs_of(block)


def _lines(text: str) -> Iterator[Span]:
    start = 0
    for line_break in LINE_BREAK.finditer(text):
        yield start, line_break.start()
        start = line_break.end()
    yield start, len(text)


def _paragraphs_of(lines: list[Span]) -> list[Span]:
    is_wrapped = lines and all(end - start <= WIDEST_WRAP for start, end in lines)
    return [(lines[0][0], lines[-1][1])] if is_wrapped else lines


def find_tokens(text: str, paragraph: Span) -> Iterator[Span]:
    return (match.span() for match in TOKEN.finditer(text, *paragraph))


def into_sentences(text: str, tokens: Iterable[Span]) -> list[list[Span]]:
    """One ends at an end mark and what closes with it, unless the next word is in lower case."""
    sentences: list[list[Span]] = [[]]
    has_ended = False
    for start, end in tokens:
        token = text[start:end]
        if token in CARRIES_ON:
            has_ended = False
        elif has_ended and token not in NEVER_OPENS:
            is_attached = start == sentences[-1][-1][1]
            if not is_attached or token[0].isalnum() or token in "“‘「":
                has_ended = False
                if not _goes_on_in_lower_case(text, start):
                    sentences.append([])
        sentences[-1].append((start, end))
        has_ended = has_ended or bool(END_MARK.fullmatch(token))
    return list(filter(None, sentences))


def _goes_on_in_lower_case(text: str, start: int) -> bool:
    return next((c for c in text[start : start + 8] if c.isalnum()), "").islower()
