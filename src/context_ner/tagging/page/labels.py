"""Shortens chapter titles for the lists on a tagged book's HTML page."""

import re
from textwrap import shorten

from context_ner.tagging.reading.headings import read_heading

LONGEST_LABEL = 36  # characters


def short_title(title: str) -> str:
    """Return the start of a title, with upper-case words such as `SALT` changed to `Salt`."""
    plain = re.sub(r"\w+(?:['’]\w+)?", _in_ordinary_case, title)
    shortened = shorten(plain, LONGEST_LABEL, placeholder="…")
    return shortened if len(shortened) > 1 else plain[:LONGEST_LABEL]


def label_of(title: str) -> str:
    """Return a brief label for a chapter, such as `Chapter IV` for `CHAPTER IV. THE SALT ROAD`.

    A title that does not have this form is only shortened, by `short_title`.
    """
    heading = read_heading(0, 0, title)
    if heading.word and heading.number and not _names_a_chapter(heading.rest):
        title = heading.title.removesuffix(heading.rest).rstrip(" -.:—–")
    return short_title(title)


def _names_a_chapter(rest: str) -> bool:
    return read_heading(0, 0, rest).number is not None


def _in_ordinary_case(word: re.Match[str]) -> str:
    is_a_numeral = re.fullmatch("C{0,3}(XC|XL|L?X{0,3})(IX|IV|V?I{0,3})", word[0])
    return word[0].capitalize() if word[0].isupper() and not is_a_numeral else word[0]
