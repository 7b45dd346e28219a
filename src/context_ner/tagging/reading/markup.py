"""What HTML, EPUB and TEI have in common: a text, and what its markup says about it."""

import codecs
from dataclasses import dataclass, field
from typing import NamedTuple

from bs4.dammit import EncodingDetector

from context_ner.corpus.documents import Span
from context_ner.errors import UserError

MAX_MARKUP_MB = 30  # the longest novels take 10
# Values of epub:type, of ARIA's roles and of a TEI division's type.
PART, CHAPTER, PROLOGUE = 1, 2, 3
DIVISIONS = dict.fromkeys(["volume", "division", "book", "part"], PART)
DIVISIONS |= {"chapter": CHAPTER, "prologue": PROLOGUE, "epilogue": PROLOGUE}
NOT_STORY = {
    *"cover titlepage halftitlepage seriespage imprint imprimatur copyright-page colophon".split(),  # noqa: SIM905
    *"toc contents landmarks loi lot index errata other-credits advertisement".split(),  # noqa: SIM905
    *"notes footnote footnotes endnote endnotes rearnote rearnotes annotation annoref".split(),  # noqa: SIM905
}


class Mark(NamedTuple):
    """Where a file says that a division of its text starts."""

    start: int
    level: int
    title: str = ""


@dataclass
class Page:
    """A text that grows as a browser lays it out: of several separators, the widest stays."""

    title: str = ""
    divisions: list[Mark] = field(default_factory=list)  # those marked as parts and chapters
    contents: list[Mark] = field(default_factory=list)
    headings: list[Mark] = field(default_factory=list)
    matter: list[Span] = field(default_factory=list)  # marked as front or back matter
    italics: list[Span] = field(default_factory=list)
    length: int = 0
    pending: str = ""
    parts: list[str] = field(default_factory=list)

    def separate(self, separator: str) -> None:
        self.pending = max(self.pending, separator, key=("", " ", "\n", "\n\n").index)

    def write(self, text: str) -> None:
        """White space at its ends separates; the rest is kept."""
        self.separate(" " * text[:1].isspace())
        if words := text.strip():
            self.parts.append(self.pending * bool(self.parts) + words)
            self.length += len(self.parts[-1])
            self.pending = " " * text[-1].isspace()

    def mark_as_matter(self, part: int) -> None:
        """What was written from that part on, unless it holds a chapter or a prologue."""
        start = self.length - sum(map(len, self.parts[part:]))
        if all(mark.start < start for mark in self.divisions):
            self.matter.append((start, self.length))

    def since(self, part: int) -> tuple[int, str]:
        """The start and the text of what was written from that part on."""
        text = "".join(self.parts[part:]).lstrip()
        return self.length - len(text), text


def decode(data: bytes, source: str) -> tuple[str, str]:
    """The text and its encoding, which is the one that it declares, or else UTF-8."""
    _, marked = EncodingDetector.strip_byte_order_mark(data)
    encoding = marked or EncodingDetector.find_declared_encoding(data, is_html=True) or "utf-8"
    try:
        # Browsers read these two as Windows-1252, and pages rely on that.
        if codecs.lookup(encoding).name in ("iso8859-1", "ascii"):
            return data.decode("cp1252"), "cp1252"
        return data.decode(encoding), encoding
    except (UnicodeDecodeError, LookupError) as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise UserError(
            f"{source}:{line}: the text is not {encoding.upper()}. Save it as UTF-8, and declare "
            "no other encoding."
        ) from error
