"""A book's chapters, its headings, and the stretches that are not its story."""

import logging
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from itertools import islice, pairwise
from pathlib import Path

from context_ner.corpus.sentences import normalise_typography
from context_ner.errors import UserError
from context_ner.files.text import read_lines
from context_ner.tagging.reading import markup
from context_ner.tagging.reading.chapters import (
    Chapter,
    Outline,
    Text,
    choose_chapters,
    doubts_about,
    with_parts,
    with_text,
)
from context_ner.tagging.reading.headings import (
    BARE,
    CHAPTER,
    MATTER,
    PART,
    PREFACE,
    Heading,
    bare,
    markdown_headings,
    read_heading,
    worded_headings,
)
from context_ner.tagging.reading.lines import LONGEST_TITLE, Line, Span, is_in_title_case, is_prose
from context_ner.tagging.reading.markup import Mark, Page

log = logging.getLogger(__name__)

SHORTEST_STORY = 1500  # characters of prose; less may be a dedication or a transcriber's note
MOST_MATTER_SHARE = 0.05  # of the book
MOST_DOUBTS = 3


@dataclass(frozen=True)
class Structure:
    chapters: list[Chapter]
    headings: set[int]  # the start of each line that is one
    matter: list[Span]  # title pages, contents, advertisements and the like
    doubts: list[str]
    title: str  # its first line, if that looks like one


def find_structure(lines: Sequence[Line], page: Page, given: Path | None = None) -> Structure:
    """`given` is the user's list of headings."""
    text, worded = Text(lines), worded_headings(lines)
    marked = sorted(
        [*_placed(page.headings, lines), *markdown_headings(lines)], key=lambda h: h.line
    )
    contents = _placed(page.contents, lines, marked)
    divisions = [
        replace(
            h, kind=h.kind if h.kind == PREFACE else PART if h.level == markup.PART else CHAPTER
        )
        for h in _placed(page.divisions, lines, [*marked, *contents])
    ]
    if given:
        chosen = with_text(_given_headings(given, lines), text)
    else:
        chosen = choose_chapters(text, [divisions, contents, marked], worded)
    # Levels of different outlines cannot be compared, so only the chapters' own has any.
    own = next((o for o in (divisions, contents, marked) if set(chosen[-1:]) <= set(o)), worded)
    others = {h.line: replace(h, level=99) for h in (*worded, *marked, *contents)}
    outline = sorted((others | {h.line: h for h in own}).values(), key=lambda h: h.line)
    in_parts, subtitles = with_parts(chosen, outline), _subtitles(chosen, lines, marked)
    outline = [heading for heading in outline if heading.line not in subtitles.values()]
    chapters = []
    for number, (part, heading) in enumerate(in_parts, start=1):
        title = heading.title or f"Chapter {number}"
        if below := subtitles.get(heading):
            title = f"{title.rstrip('.')}: {bare(lines[below].text)}"
        chapters.append(
            Chapter(number, f"{part}, {title}" if part else title, lines[heading.line].start)
        )
    shown = [h for h in (*chosen, *worded) if h.title == bare(lines[h.line].text)]
    return Structure(
        chapters,
        {lines[n].start for n in (*(h.line for h in (*marked, *shown)), *subtitles.values())},
        [(lines[a].start, lines[b - 1].end) for a, b in _matter(chosen, outline, text) if a < b],
        [] if given else list(islice(doubts_about(in_parts, text), MOST_DOUBTS)),
        _title(lines[: chosen[0].line] if chosen else []),
    )


def _title(before: Sequence[Line]) -> str:
    first = next((bare(line.text) for line in before if line.text), "")
    return first if is_in_title_case(first) and not read_heading(0, 0, first).kind else ""


def _placed(marks: Sequence[Mark], lines: Sequence[Line], titled: Outline = ()) -> list[Heading]:
    """One with no title takes that of a heading on its line. Of two on a line, the last stays."""
    filled = [number for number, line in enumerate(lines) if line.text]
    ends, titles = [lines[n].end for n in filled], {h.line: h.title for h in titled if h.title}
    placed = {}
    for mark in marks:
        if (place := bisect_right(ends, mark.start)) < len(ends) and mark.start >= lines[
            0
        ].start - 2:
            line = filled[place]
            placed[line] = read_heading(line, mark.level, mark.title or titles.get(line, ""))
    return [placed[line] for line in sorted(placed)]


def _given_headings(file: Path, lines: Sequence[Line]) -> list[Heading]:
    def key(text: str) -> str:
        return normalise_typography(bare(text.replace("*", "\0"))).casefold()

    texts = {
        n: key(bare(line.text))
        for n, line in enumerate(lines)
        if 0 < len(line.text) <= 3 * LONGEST_TITLE
    }
    found, lacking = set[int](), []
    for place, wanted in enumerate(read_lines(file), start=1):
        pattern = key(wanted).replace("[", "[[]").replace("?", "[?]").replace("\0", "*")
        found.update(matches := [n for n, text in texts.items() if fnmatchcase(text, pattern)])
        if pattern and not matches:
            lacking.append(f"{file}:{place}: no line of the book is {wanted.strip()!r}.")
    if lacking and not found:
        raise UserError(f"{lacking[0]} Give whole lines, with * for any text.")
    for message in lacking:
        log.warning(f"Warning: {message}")
    return [read_heading(number, CHAPTER, lines[number].text) for number in sorted(found)]


def _subtitles(chapters: Outline, lines: Sequence[Line], marked: Outline) -> dict[Heading, int]:
    """The line with the title of each chapter whose heading is only a number."""
    found, is_marked = {}, {heading.line for heading in marked}
    for heading, following in pairwise([*chapters, Heading(len(lines), 0, "")]):
        below = (n for n in range(heading.line + 1, following.line) if lines[n].text)
        first, second = next(below, 0), next(below, 0)
        title = bare(lines[first].text)
        is_a_phrase = second > first + 1 and title[:1].isupper() and title[-1].isalpha()
        is_a_title = (
            first in is_marked or is_in_title_case(title) or (is_a_phrase and not is_prose(title))
        )
        is_only_a_number = heading.number is not None and not heading.rest
        if is_only_a_number and second and is_a_title and read_heading(0, 0, title).kind != BARE:
            found[heading] = first
    counts = Counter(lines[line].text for line in found.values())
    return {
        h: line
        for h, line in found.items()
        if counts[lines[line].text] <= max(1, len(chapters) / 2)
    }


def _matter(chapters: Outline, outline: Outline, text: Text) -> Iterator[tuple[int, int]]:
    """In lines: what precedes the story, and what stands under headings such as `Copyright`."""
    if not chapters:
        return
    share, first, last = MOST_MATTER_SHARE * text.size(0, text.end), chapters[0], chapters[-1]
    yield 0, _start_of_prose(text, first.line, min(SHORTEST_STORY, share))
    starts = [h.line for h in (*chapters, *outline) if h.kind == PREFACE or h in (first, last)]
    for heading in outline:
        if heading.kind == MATTER and not first.line <= heading.line <= last.line:
            end = min((line for line in starts if line > heading.line), default=text.end)
            if heading.line < first.line:
                end = _start_of_prose(text, end, SHORTEST_STORY, heading.line)
            if text.size(heading.line, end) <= max(2 * SHORTEST_STORY, share):
                yield heading.line, end


def _start_of_prose(text: Text, end: int, length: float, start: int = 0) -> int:
    """The first line of a stretch of that length with no title or page number in it."""
    for number in range(start, end):
        line = bare(text.lines[number].text)
        if is_in_title_case(line) or line[-1:].isdigit():
            start = number + 1
        elif text.size(start, number + 1) > length and is_prose(line):
            return start
    return end
