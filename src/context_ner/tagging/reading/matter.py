"""Finds a book's front and back matter, which is the text that is not part of the story.

Examples are title pages, prefaces, notes and advertisements.
"""

from collections.abc import Iterator

from context_ner.corpus.lines import is_in_title_case, is_prose
from context_ner.tagging.reading.chapters import BookLines, Outline
from context_ner.tagging.reading.headings import MATTER, PROLOGUE, bare

# Prose with fewer characters than this may be a dedication or a transcriber's note.
SHORTEST_STORY = 1500
# A section under a heading such as `Preface` is not taken for front or back matter if it exceeds
# this share of the book, unless the section is short.
MOST_MATTER = 0.25
# Prose that comes before the first chapter and has no heading counts as story if it exceeds this
# share of the book.
MOST_UNHEADED = 0.05


def find_matter(chapters: Outline, outline: Outline, text: BookLines) -> Iterator[tuple[int, int]]:
    """Yield each piece of front or back matter as a range of line numbers.

    `chapters` holds the headings that open chapters. `outline` holds the headings of every kind.
    """
    if not chapters:
        return
    whole, first, last = text.size(0, text.end), chapters[0].line, chapters[-1].line
    outline = [h for h in outline if h.kind in (PROLOGUE, MATTER) or h.line == first]
    prologues = (
        h for h, end in text.with_ends(outline) if h.kind == PROLOGUE and text.has_body(h, end)
    )
    starts = sorted({heading.line for heading in (*chapters, *prologues)})
    yield 0, _start_of_prose(text, 0, starts[0], min(SHORTEST_STORY, MOST_UNHEADED * whole))
    for heading in (h for h in outline if h.kind == MATTER and h.line not in starts):
        end = next((line for line in starts if line > heading.line), text.end)
        title = heading.title.lower()
        if heading.line < first and not any(
            word in title for word in ("preface", "word", "intro", "note")
        ):
            end = _start_of_prose(text, heading.line, end, SHORTEST_STORY)
        is_outside = not first < heading.line < last or "notes" in title
        if is_outside and text.size(heading.line, end) <= max(
            2 * SHORTEST_STORY, MOST_MATTER * whole
        ):
            yield heading.line, end


def _start_of_prose(text: BookLines, start: int, end: int, length: float) -> int:
    """Return the number of the line at which the first long stretch of prose starts.

    A stretch is long if it has more than `length` characters. A line that looks like a title or
    ends in a page number ends the stretch. Return `end` if no stretch is long enough.
    """
    for number in range(start, end):
        line = bare(text.lines[number].text)
        if (is_in_title_case(line) and line[-1] not in "\"'”’»!?") or line[-1:].isdigit():
            start = number + 1
        elif text.size(start, number + 1) > length and is_prose(line):
            return start
    return end
