"""Finds a book's chapters, its headings, and its front and back matter.

Front and back matter is text outside the story, such as a title page or a preface. An outline is a
list of headings from one source, such as the table of contents.
"""

import logging
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from itertools import islice, pairwise
from pathlib import Path

from context_ner.corpus.documents import Span
from context_ner.corpus.lines import LONGEST_TITLE, Line, is_in_title_case, is_prose
from context_ner.corpus.sentences import normalise_typography
from context_ner.errors import UserError
from context_ner.files.text import read_lines
from context_ner.tagging.reading import markup
from context_ner.tagging.reading.chapters import (
    BookLines,
    Chapter,
    Outline,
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
    PROLOGUE,
    Heading,
    bare,
    markdown_headings,
    read_heading,
    worded_headings,
)
from context_ner.tagging.reading.markup import Mark, Page
from context_ner.tagging.reading.matter import find_matter

log = logging.getLogger(__name__)

MOST_DOUBTS = 3
KIND_OF_DIVISION = {markup.PART: PART, markup.CHAPTER: CHAPTER, markup.PROLOGUE: PROLOGUE}


@dataclass(frozen=True)
class Structure:
    chapters: list[Chapter]
    headings: set[int]  # the start of each line that is a heading
    matter: list[Span]  # title pages, contents, advertisements and the like
    doubts: list[str]
    title: str  # the book's first line, if that looks like a title


def find_structure(lines: Sequence[Line], page: Page, given: Path | None = None) -> Structure:
    """Find the chapters, the headings and the front and back matter in a book's lines.

    `page` holds the structure that the file's markup states, such as its table of contents. `given`
    is a file in which the user has listed the chapter headings.
    """
    text, worded = BookLines(lines), worded_headings(lines)
    marked = sorted(
        [*_placed(page.headings, lines), *markdown_headings(lines)], key=lambda h: h.line
    )
    contents = _placed(page.contents, lines, marked)
    divisions = [
        replace(
            h,
            level=min(h.level, CHAPTER),
            is_marked_as_chapter=h.level == markup.CHAPTER and h.kind not in (PROLOGUE, MATTER),
            kind=KIND_OF_DIVISION[h.level] if h.kind != PROLOGUE else PROLOGUE,
        )
        for h in _placed(page.divisions, lines, [*marked, *contents])
    ]
    # If the markup labels half or more of the text as front or back matter, those labels are
    # assumed to be wrong and are ignored.
    stated = page.matter if 2 * sum(end - start for start, end in page.matter) < page.length else []

    def in_story(outline: Outline) -> list[Heading]:
        return [h for h in outline if not any(a <= lines[h.line].start < b for a, b in stated)]

    if given:
        chosen = with_text(_given_headings(given, lines, contents), text)
    else:
        outlines = list(map(in_story, (divisions, contents, marked)))
        chosen = choose_chapters(text, outlines, in_story(worded))
    # A heading's level is its depth of nesting, and the levels of different outlines cannot be
    # compared. So only the outline that supplied the chapters keeps its levels. All other headings
    # get a level that is deeper than any of those.
    own = next((o for o in (divisions, contents, marked) if set(chosen[:1]) <= set(o)), worded)
    others = {h.line: replace(h, level=99) for h in (*worded, *marked, *contents, *divisions)}
    outline = sorted((others | {h.line: h for h in own}).values(), key=lambda h: h.line)
    depths = {heading.line: heading.level for heading in contents or marked}
    in_parts, subtitles = with_parts(chosen, outline, depths), _subtitles(chosen, lines, marked)
    outline = [heading for heading in outline if heading.line not in subtitles.values()]
    chapters = []
    for number, (part, heading) in enumerate(in_parts, start=1):
        title = heading.title or f"Chapter {number}"
        if below := subtitles.get(heading):
            title = f"{title.rstrip('.')}: {bare(lines[below].text)}"
        chapters.append(
            Chapter(number, f"{part}, {title}" if part else title, lines[heading.line].start)
        )
    # `find_matter` is not shown the headings inside the front and back matter that the file marks.
    # Otherwise it could extend a preface beyond the end that the file gives it.
    unmarked = find_matter(chosen, in_story(outline), text)
    matter = [(lines[a].start, lines[b - 1].end) for a, b in unmarked if a < b]
    opened = [chapter.start for chapter in chapters]
    matter += [(a, b) for a, b in stated if not any(a <= start < b for start in opened)]
    shown = [h for h in (*chosen, *worded) if h.title == bare(lines[h.line].text)]
    return Structure(
        chapters,
        {lines[n].start for n in (*(h.line for h in (*marked, *shown)), *subtitles.values())},
        matter,
        [] if given else list(islice(doubts_about(in_parts, text), MOST_DOUBTS)),
        _title(lines[: chosen[0].line] if chosen else []),
    )


def _title(before: Sequence[Line]) -> str:
    first = next((bare(line.text) for line in before if line.text), "")
    return first if is_in_title_case(first) and not read_heading(0, 0, first).kind else ""


def _placed(marks: Sequence[Mark], lines: Sequence[Line], titled: Outline = ()) -> list[Heading]:
    """Convert marks, which are located by offset, into headings, which are located by line number.

    A mark records where the file's markup starts a division or a heading. If a mark has no title,
    it takes the title of the heading in `titled` that is on the same line. If several marks fall on
    one line, only the last is kept.
    """
    filled = [number for number, line in enumerate(lines) if line.text]
    ends, titles = [lines[n].end for n in filled], {h.line: h.title for h in titled if h.title}
    placed = {}
    for mark in marks:
        place = bisect_right(ends, mark.start)
        if place < len(ends) and mark.start + len("\n\n") >= lines[0].start:
            line = filled[place]
            placed[line] = read_heading(line, mark.level, mark.title or titles.get(line, ""))
    return [placed[line] for line in sorted(placed)]


def _given_headings(file: Path, lines: Sequence[Line], contents: Outline) -> list[Heading]:
    """Return the headings that the user has listed in `file`.

    Each line of that file is matched against the book's lines, and against the entries in the
    book's table of contents.
    """

    def key(text: str) -> str:
        return normalise_typography(bare(text)).casefold()

    titles = [(h.line, h.title) for h in contents]
    titles += [
        (n, line.text) for n, line in enumerate(lines) if 0 < len(line.text) <= 3 * LONGEST_TITLE
    ]
    keys = [(number, title, key(title)) for number, title in titles]
    found, lacking = dict[int, str](), []
    for place, wanted in enumerate(read_lines(file), start=1):
        pattern = (
            key(wanted.replace("*", "\0"))
            .replace("[", "[[]")
            .replace("?", "[?]")
            .replace("\0", "*")
        )
        matches = {n: title for n, title, text in keys if fnmatchcase(text, pattern)}
        if "*" in pattern:  # a wildcard must not match a line of prose
            matches = {
                n: t for n, t in matches.items() if t != lines[n].text or _stands_alone(n, lines)
            }
        found |= matches
        if pattern and not matches:
            lacking.append(f"{file}:{place}: no line of the book is {wanted.strip()!r}.")
    if not found:
        cause = lacking[0] if lacking else f"{file}:1: it lists no heading."
        raise UserError(f"{cause} Give each heading as a whole line, with * for any text.")
    for message in lacking:
        log.warning(f"Warning: {message}")
    return [read_heading(number, CHAPTER, found[number]) for number in sorted(found)]


def _stands_alone(number: int, lines: Sequence[Line]) -> bool:
    line, after = lines[number].text, "".join(each.text for each in lines[number + 1 : number + 2])
    return not is_prose(line) and (not after or is_in_title_case(line))


def _subtitles(chapters: Outline, lines: Sequence[Line], marked: Outline) -> dict[Heading, int]:
    """Find the chapter titles that stand on a separate line below the chapter's number.

    An example is `The Salt Road` below `Chapter 4`. The result maps the numbered heading to the
    line number of its title.
    """
    found, is_marked = {}, {heading.line for heading in marked}
    # A line that recurs often is a speaker's name or a label, and not a title.
    times, most = Counter(line.text for line in lines), max(2, len(chapters) / 2)
    for heading, following in pairwise([*chapters, Heading(len(lines), 0, "")]):
        below = (n for n in range(heading.line + 1, following.line) if lines[n].text)
        first, second = next(below, 0), next(below, 0)
        title = bare(lines[first].text)
        is_a_phrase = second > first + 1 and title[:1].isupper() and title[-1].isalpha()
        is_a_title = (
            first in is_marked or is_in_title_case(title) or (is_a_phrase and not is_prose(title))
        )
        is_only_a_number = heading.number is not None and not heading.rest
        if (
            is_only_a_number
            and second
            and is_a_title
            and read_heading(0, 0, title).kind != BARE
            and times[lines[first].text] <= most
        ):
            found[heading] = first
    return found
