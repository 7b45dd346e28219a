"""Defines `Page`, in which the HTML, EPUB and TEI readers collect a book's text and structure.

These readers also share the module's constants, and its function that turns bytes into text.
"""

import codecs
from dataclasses import dataclass, field
from typing import NamedTuple

from bs4.dammit import EncodingDetector

from context_ner.corpus.documents import Span
from context_ner.errors import UserError

MAX_MARKUP_MB = 30  # the longest novels take 10 MB
# The strings in DIVISIONS and NOT_STORY are attribute values that say what an element contains.
# They occur in EPUB's `epub:type`, in HTML's `role`, and in the `type` of a TEI division.
PART, CHAPTER, PROLOGUE = 1, 2, 3
DIVISIONS = dict.fromkeys(["volume", "division", "book", "part"], PART)
DIVISIONS |= {"chapter": CHAPTER, "prologue": PROLOGUE, "epilogue": PROLOGUE}
NOT_STORY = {
    *"cover titlepage halftitlepage seriespage imprint imprimatur copyright-page colophon".split(),  # noqa: SIM905
    *"toc contents landmarks loi lot index errata other-credits advertisement".split(),  # noqa: SIM905
    *"notes footnote footnotes endnote endnotes rearnote rearnotes annotation annoref".split(),  # noqa: SIM905
}


class Mark(NamedTuple):
    """The offset at which a file's markup starts a heading or a division, such as a chapter."""

    start: int
    level: int
    title: str = ""


@dataclass
class Page:
    """A book's text, which is built piece by piece, with the structure that its markup states.

    Pieces are separated by a space, a line break or a blank line. If several separators come in a
    row, only the widest is kept, as in a browser.
    """

    title: str = ""
    # These are the starts of the divisions that the markup labels, such as parts and chapters.
    divisions: list[Mark] = field(default_factory=list)
    contents: list[Mark] = field(default_factory=list)
    headings: list[Mark] = field(default_factory=list)
    # These are the spans that the markup labels as front or back matter, such as a preface.
    matter: list[Span] = field(default_factory=list)
    italics: list[Span] = field(default_factory=list)
    length: int = 0
    pending: str = ""  # the separator that goes before the next piece of text
    parts: list[str] = field(default_factory=list)

    def separate(self, separator: str) -> None:
        self.pending = max(self.pending, separator, key=("", " ", "\n", "\n\n").index)

    def write(self, text: str) -> None:
        """Append a piece of text. White space at either end of it counts as a separator."""
        if text[:1].isspace():
            self.separate(" ")
        if words := text.strip():
            separator = self.pending if self.parts else ""
            self.parts.append(separator + words)
            self.length += len(self.parts[-1])
            self.pending = " " if text[-1].isspace() else ""

    def mark_as_matter(self, part: int) -> None:
        """Record the text from `parts[part]` to the current end as front or back matter.

        Nothing is recorded if that text contains one of `divisions`, such as a chapter or a
        prologue.
        """
        start = self.length - sum(map(len, self.parts[part:]))
        if all(mark.start < start for mark in self.divisions):
            self.matter.append((start, self.length))

    def since(self, part: int) -> tuple[int, str]:
        """Return the start offset and the content of the text from `parts[part]` to the end."""
        text = "".join(self.parts[part:]).lstrip()
        return self.length - len(text), text


def decode(data: bytes, source: str) -> tuple[str, str]:
    """Return a file's text and its encoding, which is UTF-8 unless the file declares another."""
    _, marked = EncodingDetector.strip_byte_order_mark(data)
    encoding = marked or EncodingDetector.find_declared_encoding(data, is_html=True) or "utf-8"
    try:
        # Browsers decode a file as Windows-1252 if it declares Latin-1 or ASCII, and web pages rely
        # on that behaviour.
        if codecs.lookup(encoding).name in ("iso8859-1", "ascii"):
            return data.decode("cp1252"), "cp1252"
        return data.decode(encoding), encoding
    except (UnicodeDecodeError, LookupError) as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise UserError(
            f"{source}:{line}: the text is not {encoding.upper()}. Save it as UTF-8, and declare "
            "no other encoding."
        ) from error
