"""Blanks out the page numbers and running heads that text from a PDF has around its form feeds."""

import re
from collections import Counter

from context_ner.tagging.reading.headings import CHAPTER, PART, PREFACE, read_heading
from context_ner.tagging.reading.lines import FILLER, ends_a_sentence, is_in_title_case

NUMBER = r"[-–—\[ \t]*(?:Page )?\d{1,4}[-–—\] \t]*"
FOOT = re.compile(rf"(?:[\r\n]{NUMBER})?\s*\Z")
HEAD = re.compile(rf"\s*(?:(?P<number>{NUMBER})[\r\n]\s*)?(?P<line>[^\r\n]*)(?P<gap>\s*)")
MOST_IN_A_FOOT = 200  # characters


def without_page_breaks(text: str) -> str:
    """Its length stays. A sentence that a page break cut is on one line again."""
    pages = text.split("\f")
    heads = [match for page in pages if (match := HEAD.match(page))]
    recurring = Counter(_without_digits(head["line"]) for head in heads[1:])
    numbers_at_top = 2 * sum(bool(head["number"]) for head in heads) > len(heads)
    pieces = [pages[0]]
    for page, head in zip(pages[1:], heads[1:], strict=True):
        foot = FOOT.search(before := pieces.pop(), max(0, len(before) - MOST_IN_A_FOOT))
        assert foot
        before, line = before[: foot.start()], head["line"].strip()
        is_cut = bool(before) and not ends_a_sentence(before) and not before[-2:].isupper()
        opens = read_heading(0, 0, line).kind in (PART, CHAPTER, PREFACE)
        is_apart = is_cut and head["gap"].count("\n") > 1
        is_a_head = is_in_title_case(line.lstrip("0123456789 ")) and not opens
        if head["number"] and not (numbers_at_top or is_cut):
            skipped, opens = head.start("number"), True
        elif is_a_head and (is_apart or recurring[_without_digits(line)] > 1):
            skipped = head.end()
        else:
            skipped = head.start("line")
        gap = " " if is_cut and not opens else "\n\n"
        width = len(foot[0]) + 1 + skipped
        pieces += [before + gap[:width].ljust(width, FILLER if gap == " " else " "), page[skipped:]]
    return "".join(pieces)


def _without_digits(line: str) -> str:
    return line.strip("0123456789 \t")
