"""Finds a book's headings, and which of them open chapters."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import regex

from context_ner.tagging.reading.lines import (
    LONGEST_TITLE,
    NARROWEST_WRAP,
    Line,
    ends_a_sentence,
    is_in_title_case,
)

_NUMBER_WORD = """one two three four five six seven eight nine ten eleven twelve twenty thirty forty
fifty sixty seventy eighty ninety hundred first second third fifth eighth ninth twelfth last
(?:thir|four|fif|six|seven|eigh|nine)teen(?:th)? (?:four|six|seven|ten|eleven|hundred)th
(?:twen|thir|for|fif|six|seven|eigh|nine)tieth""".replace("\n", " ").replace(" ", "|")
_SPELLED = rf"(?i:(?:the\s+)?(?:{_NUMBER_WORD})(?:[-\s](?:and\s)?(?:{_NUMBER_WORD}))*)"
_ROMAN = r"(?=[CLXVI])C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})"
_TITLE = r"(?:\s*[-.:—–]+\s*(?<title>.*)|\s+(?<bare_title>.*))?"
_PARTS = "volume|vol\\.|book|part|act"
_CHAPTERS = "chapter|chap\\.|chapitre|kapitel|capítulo|capitolo|hoofdstuk|letter|stave|canto|scene"
_UNNUMBERED = "prologue|epilogue|preface|foreword|afterword|introduction|interlude|conclusion"
NUMBERED = regex.compile(
    rf"(?=\p{{Lu}})(?i:(?<part>{_PARTS})|{_CHAPTERS})\s+"
    rf"(?<label>\d+|(?i:{_ROMAN})|{_SPELLED}|\p{{Lu}}\p{{L}}+(?=\.?$))\b{_TITLE}"
)
UNNUMBERED = regex.compile(rf"(?=\p{{Lu}})(?<label>(?i:{_UNNUMBERED}))(?:\s*[-.:—–]+\s*.*)?")
NUMERAL = regex.compile(
    rf"(?<label>\d{{1,3}}|{_ROMAN}|(?=\p{{Lu}}){_SPELLED})(?:[.:]|(?:[.:]\s+|\s*[-—–]+\s*)(?<title>.+))?"
)
MARKDOWN = regex.compile(r"(#{1,6})\s+(.+?)[\s#]*")
FIRST_NUMBERS = {"1", "i", "one", "the first"}


class Mark(NamedTuple):
    """A heading that the file itself marks, or an entry of its table of contents."""

    start: int
    level: int
    title: str


@dataclass(frozen=True)
class Chapter:
    number: int  # from 1
    title: str
    start: int


@dataclass(frozen=True)
class _Heading:
    line: int
    title: str
    kind: str  # part, chapter, unnumbered, numeral or marked
    label: str  # what it shares with its entry in a list of contents
    has_subtitle: bool = False  # on a line of its own


def find_chapters(lines: Sequence[Line], marks: Sequence[Mark]) -> tuple[list[Chapter], set[int]]:
    """The chapters, and the start of each line that is a heading."""
    marks = [*marks, *_markdown_marks(lines)]
    starts = [line.start for line in lines]
    placed = [(_line_at(mark.start, starts, lines), mark) for mark in marks]
    marked = dict(sorted(placed, key=lambda each: -each[1].level))
    worded = _without_stray_numerals(list(_worded_headings(lines, marked)), lines)
    headings = sorted([*worded, *_marked_headings(marked, worded)], key=lambda h: h.line)
    opening = list(_with_text(headings, lines))
    chapters = [
        Chapter(number, " ".join(heading.title.split()), lines[heading.line].start)
        for number, heading in enumerate(opening, start=1)
    ]
    # An entry of a table of contents may point at a chapter's first sentence.
    shown = [n for n, mark in placed if _bare(lines[n].text) == _bare(mark.title)]
    shown += [heading.line for heading in worded]
    shown += [_line_at(lines[h.line].end, starts, lines) for h in opening if h.has_subtitle]
    return chapters, {lines[number].start for number in shown}


def _markdown_marks(lines: Sequence[Line]) -> Iterator[Mark]:
    for line in lines:
        if len(line.text) <= LONGEST_TITLE and (match := MARKDOWN.fullmatch(line.text)):
            yield Mark(line.start, len(match[1]), match[2])


def _line_at(start: int, starts: Sequence[int], lines: Sequence[Line]) -> int:
    """The first line with text that does not end before `start`."""
    number = max(0, bisect_left(starts, start) - 1)
    while number + 1 < len(lines) and (lines[number].end <= start or not lines[number].text):
        number += 1
    return number


def _bare(line: str) -> str:
    return line.strip("#*_= \t")


def _worded_headings(lines: Sequence[Line], marked: dict[int, Mark]) -> Iterator[_Heading]:
    last = -1
    for number, line in enumerate(lines):
        if not 0 < len(line.text) <= LONGEST_TITLE:
            continue
        before = lines[number - 1].text if number - 1 != last else ""
        after = lines[number + 1].text if number + 1 < len(lines) else ""
        if number in marked:
            before = after = ""
        if heading := _as_heading(number, _bare(line.text), before, after):
            last = number
            yield heading


def _as_heading(number: int, line: str, before: str, after: str) -> _Heading | None:
    if match := NUMBERED.fullmatch(line):
        kind = "part" if match["part"] else "chapter"
        may_be_prose = match["bare_title"] or (after and len(line) > NARROWEST_WRAP)
        title = match["bare_title"] or match["title"]
        if title and may_be_prose and (not is_in_title_case(title) or ".--" in title):
            return None
    elif match := UNNUMBERED.fullmatch(line):
        kind = "unnumbered"
    elif (match := NUMERAL.fullmatch(line)) and not before:
        kind = "numeral"
        is_a_word = match["label"][-1].islower()
        if match["title"] and (after or not is_in_title_case(match["title"])):
            return None
        if is_a_word and (after or line != match["label"]):
            return None
    else:
        return None
    is_a_sentence = ends_a_sentence(line) and not line.isupper()
    if before and not is_in_title_case(before) and (is_a_sentence or not ends_a_sentence(before)):
        return None
    return None if after[:1].islower() else _Heading(number, line, kind, match["label"].lower())


def _without_stray_numerals(headings: list[_Heading], lines: Sequence[Line]) -> list[_Heading]:
    """Leaves out page numbers, and the numbered sections of a book that has chapters."""
    numerals = [heading for heading in headings if heading.kind == "numeral"]
    digits = [heading for heading in numerals if heading.label.isdigit()]
    has_chapters = any(heading.kind == "chapter" for heading in headings)
    if has_chapters and max(Counter(h.label for h in numerals).values(), default=0) > 1:
        stray = set(numerals)
    else:
        interrupts = any(_text_after(h.line, lines)[:1].islower() for h in digits)
        stray = set(digits) if has_chapters or interrupts else set()
        stray |= {each for each in numerals if has_chapters and " " in each.title}  # numbered lists
    return [heading for heading in headings if heading not in stray]


def _text_after(number: int, lines: Sequence[Line]) -> str:
    return next((line.text for line in lines[number + 1 : number + 5] if line.text), "")


def _marked_headings(marked: dict[int, Mark], worded: list[_Heading]) -> Iterator[_Heading]:
    """Those of the highest level that recurs, from where the chapters start."""
    taken = {heading.line: heading for heading in worded}
    levels = Counter(
        mark.level for n, mark in marked.items() if n not in taken or taken[n].kind != "part"
    )
    level = min((level for level in levels if levels[level] > 1), default=max(levels, default=0))
    opening = next((h for h in worded if h.kind == "chapter"), None)
    first = opening.line if opening and opening.label in FIRST_NUMBERS else 0
    for number, mark in marked.items():
        above = taken.get(number - 2)
        is_subtitle = above and above.kind != "part" and above.title.lower().endswith(above.label)
        if mark.level == level and number not in taken and number >= first and not is_subtitle:
            yield _Heading(number, mark.title, "marked", mark.title.lower())


def _with_text(headings: Sequence[_Heading], lines: Sequence[Line]) -> Iterator[_Heading]:
    """Those with text below them, each titled in full. Entries of a list of contents lack it."""
    last_with = {heading.label: heading for heading in headings if heading.kind != "part"}
    listed: set[str] = set()
    part = ""
    for heading, following in pairwise([*headings, _Heading(len(lines), "", "", "")]):
        below = [_bare(line.text) for line in lines[heading.line : following.line] if line.text]
        below = below[below[:1] == [_bare(heading.title)] :]
        only_titles = all(map(is_in_title_case, below))
        recurs = last_with.get(heading.label, heading) is not heading
        ends_the_list = listed and heading.label not in listed
        if heading.kind == "part":
            part = f"{heading.title.rstrip('.')}, "
            if not only_titles and following.label not in FIRST_NUMBERS:
                yield heading
        elif recurs and (only_titles or ends_the_list):
            listed.add(heading.label)
            part = ""
        elif not only_titles or any(map(ends_a_sentence, below)):
            listed = set()
            title = _full_title(heading, below)
            yield replace(heading, title=part + title, has_subtitle=title != heading.title)


def _full_title(heading: _Heading, below: Sequence[str]) -> str:
    title = heading.title.rstrip(".")
    is_only_a_number = heading.kind != "marked" and title.lower().endswith(heading.label)
    if is_only_a_number and len(below) > 1 and is_in_title_case(below[0]):
        return f"{title}: {below[0]}"
    return heading.title
