"""Holds what the readers of HTML, EPUB and TEI share: a text, and what markup says about it."""

import codecs
from dataclasses import dataclass, field
from typing import NamedTuple

from bs4.dammit import EncodingDetector

from context_ner.corpus.documents import Span
from context_ner.errors import UserError

MAX_MARKUP_MB = 30  # the longest novels take 10 MB
# DIVISIONS and NOT_STORY hold values of epub:type, of ARIA's roles and of a TEI division's type.
PART, CHAPTER, PROLOGUE = 1, 2, 3
DIVISIONS = dict.fromkeys(["volume", "division", "book", "part"], PART)
DIVISIONS |= {"chapter": CHAPTER, "prologue": PROLOGUE, "epilogue": PROLOGUE}
NOT_STORY = {
    *"cover titlepage halftitlepage seriespage imprint imprimatur copyright-page colophon".split(),  # noqa: SIM905
    *"toc contents landmarks loi lot index errata other-credits advertisement".split(),  # noqa: SIM905
    *"notes footnote footnotes endnote endnotes rearnote rearnotes annotation annoref".split(),  # noqa: SIM905
}


class Mark(NamedTuple):
    """An offset at which a file says that a division of its text starts."""

    start: int
    level: int
    title: str = ""


@dataclass
class Page:
    """A text that is built piece by piece, with the structure that its markup gives.

    As in a browser, only the widest of several separators in a row is kept.
    """

    title: str = ""
    divisions: list[Mark] = field(default_factory=list)  # the marked parts and chapters
    contents: list[Mark] = field(default_factory=list)
    headings: list[Mark] = field(default_factory=list)
    matter: list[Span] = field(default_factory=list)  # marked as front or back matter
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
        """Mark the text from `parts[part]` on as front or back matter.

        Text that holds a marked division, such as a chapter or a prologue, is not marked.
        """
        start = self.length - sum(map(len, self.parts[part:]))
        if all(mark.start < start for mark in self.divisions):
            self.matter.append((start, self.length))

    def since(self, part: int) -> tuple[int, str]:
        """Return the offset and the text of what was written from `parts[part]` on."""
        text = "".join(self.parts[part:]).lstrip()
        return self.length - len(text), text


def decode(data: bytes, source: str) -> tuple[str, str]:
    """Return a file's text and its encoding, which is UTF-8 unless the file declares another."""
    _, marked = EncodingDetector.strip_byte_order_mark(data)
    encoding = marked or EncodingDetector.find_declared_encoding(data, is_html=True) or "utf-8"
    try:
        # Browsers read Latin-1 and ASCII as Windows-1252, and pages rely on that.
        if codecs.lookup(encoding).name in ("iso8859-1", "ascii"):
            return data.decode("cp1252"), "cp1252"
        return data.decode(encoding), encoding
    except (UnicodeDecodeError, LookupError) as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise UserError(
            f"{source}:{line}: the text is not {encoding.upper()}. Save it as UTF-8, and declare "
            "no other encoding."
        ) from error
