"""Blanks out page numbers and running heads in text that was extracted from a PDF.

In such text, a form feed separates the pages. A running head is a line that is repeated at the top
or the bottom of many pages, such as the book's title.
"""

import re
from collections import Counter

from context_ner.corpus.lines import (
    FILLER,
    NARROWEST_WRAP,
    ends_a_sentence,
    is_in_title_case,
)
from context_ner.tagging.reading.headings import CHAPTER, PART, PROLOGUE, read_heading

LINE = re.compile(r"\S[^\r\n]*")
NUMBER = re.compile(r"[-–—\[ ]*(Page )?\d{1,4}( of \d+)?[-–—\] ]*")
IN_PROSE = re.compile(r"^[^A-Z\d]|[.,?!] ")
AT_AN_EDGE = 2  # this many lines at the top and at the bottom of a page are examined


def without_page_breaks(text: str) -> str:
    """Return the text with its page numbers and running heads blanked out.

    The text keeps its length, so offsets stay valid. If a sentence continues across a page break,
    its two halves are joined on one line.
    """
    if "\f" not in text:
        return text
    pages = text.split("\f")
    lines = [list(LINE.finditer(page)) for page in pages]
    edges = ({*each[:AT_AN_EDGE], *each[-AT_AN_EDGE:]} for each in lines)
    times = Counter(_pattern(line[0]) for edge in edges for line in edge)
    # Count the pages that have a number at the top.
    numbered = sum(
        1 for each in lines if any(NUMBER.fullmatch(line[0]) for line in each[:AT_AN_EDGE])
    )

    def recurs(line: str) -> bool:
        """Tell whether the line is a short label that stands at the edge of several pages."""
        is_short = len(line) < 2 * NARROWEST_WRAP and not NUMBER.fullmatch(line)
        is_a_label = is_in_title_case(line.strip("0123456789 ")) or not IN_PROSE.search(line)
        return is_short and is_a_label and not ends_a_sentence(line) and times[_pattern(line)] > 2

    joined: list[str] = []
    # This is the text of the latest non-empty page, without its page number and running heads.
    end = ""
    # This holds the latest heading of each kind, such as the current part and the current chapter.
    opened: set[tuple[int | None, object]] = set()
    blank = 0  # the number of characters that were dropped after `end`
    for number, (page, own) in enumerate(zip(pages, lines, strict=True)):
        is_cut = bool(end) and not ends_a_sentence(end) and not end[-2:].isupper()
        opens = False  # whether the page starts with a real heading
        for place, line in enumerate(own[:AT_AN_EDGE]):
            heading = read_heading(0, 0, line[0])
            if heading.kind in (PART, CHAPTER, PROLOGUE):
                opens = True
                key = (heading.kind, heading.number or heading.title)
                is_head = key in opened  # a heading that repeats is a running head
                opened = {each for each in opened if each[0] != heading.kind} | {key}
            elif NUMBER.fullmatch(line[0]):
                opens = True
                is_head = 2 * numbered > len(pages) or is_cut
            else:
                opens = False
                is_apart = is_cut and not place and page[line.end() :][:4].count("\n") > 1
                is_head = recurs(line[0]) or (is_apart and is_in_title_case(line[0]))
            if not (is_head and number):
                break
            own, opens = own[1:], False
        for _ in range(AT_AN_EDGE):
            if (
                own
                and number + 1 < len(pages)
                and (NUMBER.fullmatch(own[-1][0]) or recurs(own[-1][0]))
            ):
                own = own[:-1]
        start, stop = (own[0].start(), own[-1].end()) if own else (0, 0)
        if own:
            gap = " " if is_cut and not opens else "\n\n"
            end = page[start:stop]
            joined += [_fill(gap, blank + start), end]
            blank = 0
        blank += len(page) - stop + 1
    return "".join(joined).ljust(len(text))


def _pattern(line: str) -> str:
    """Return a line with every number replaced by 0.

    A running head that includes the page number then looks the same on every page.
    """
    return re.sub(r"\d+", "0", line).strip()


def _fill(gap: str, width: int) -> str:
    """Pad a separator to the width of the text that it replaces."""
    return gap[:width].ljust(width, FILLER if gap == " " else " ")
