"""Reads the text of a TEI file, and records where each piece of that text lies in the file.

TEI (Text Encoding Initiative) is an XML format for books. In this module, an entity is an XML
entity such as `&amp;`, and not a named entity.
"""

import re
from dataclasses import dataclass
from html.entities import html5
from statistics import mode
from typing import NamedTuple, NoReturn
from xml.parsers import expat

from context_ner.errors import UserError
from context_ner.tagging.reading.markup import CHAPTER, DIVISIONS, NOT_STORY, Mark, Page, decode

DIVISION = re.compile(r"div[0-7]?|front|body|back")
BLOCKS = {
    *"p ab head lg sp speaker item cell list table opener closer salute signed dateline".split(),  # noqa: SIM905
    *"byline trailer epigraph argument postscript castItem stage floatingText figure".split(),  # noqa: SIM905
}
UNREAD = {"note", "fw", "del", "rdg", "figDesc", "desc", "titlePage", "surplus", "interpGrp"}
SECOND_CHOICES = {"sic", "orig", "abbr"}
NAMES = {"persName", "placeName", "orgName", "name", "rs"}
LINE_STARTS = {"lb", "cb", "w", "s"}


class Stretch(NamedTuple):
    """A piece of text, with its offsets in the book's text and in the XML file.

    The book's text and the file have the same characters at these offsets. The exception is a piece
    that the file writes as an XML entity.
    """

    start: int
    end: int
    file_start: int
    file_end: int
    is_a_name: bool  # whether the file already marks this text as a name


@dataclass(frozen=True)
class TeiFile:
    """The XML of a TEI book, which is kept so that a copy can be written with the names marked."""

    xml: str
    encoding: str
    prefix: str  # the namespace prefix of TEI's elements, such as "tei:", or "" if they have none
    text_element: int  # the offset of the first <text> element after the header
    # The file may already link a name to a record, with the attribute `ref` or `key`. The text of
    # such a name is not in this list, so the name is not marked again.
    stretches: list[Stretch]


class _Open(NamedTuple):
    """An element that the parser has opened and not yet closed."""

    tag: str
    first_part: int
    is_read: bool
    is_linked: bool
    is_italic: bool


def read_tei(data: bytes, source: str) -> tuple[Page, TeiFile]:
    xml, encoding = decode(data, source)
    reader = _Reader(xml, source)
    try:
        reader.parser.Parse(reader.data, True)
    except expat.ExpatError as error:
        cause = expat.ErrorString(error.code)
        raise UserError(
            f"{source}:{error.lineno}: the XML is not well-formed: {cause}. Correct the file."
        ) from error
    page = reader.page
    # A division such as a letter or a diary counts as a chapter too, if it is nested as deeply as
    # the divisions that the file marks as chapters.
    marked = {mark.start for mark in page.divisions}
    if depths := reader.depths_of_chapters:
        beside = (m for m in page.contents if m.level == mode(depths) and m.start not in marked)
        first = min(mark.start for mark in page.divisions if mark.level == CHAPTER)
        page.divisions += [Mark(mark.start, CHAPTER) for mark in beside if mark.start > first]
    return page, TeiFile(xml, encoding, reader.prefix, reader.text_element, reader.stretches)


class _Reader:
    """Collects the text of a TEI file from the events of the Expat parser.

    Expat is safe to use on untrusted files. It fetches no external entity, and it limits how far
    entities may expand.
    """

    def __init__(self, xml: str, source: str) -> None:
        self.xml, self.data, self.source = xml, xml.encode(), source
        self.page, self.open, self.stretches = Page(), list[_Open](), list[Stretch]()
        self.prefix, self.text_element, self.has_title = "", 0, False
        self.depths_of_chapters: list[int] = []
        # This is true if the next text continues a word that was split at the end of a line.
        self.joins = False
        self.is_in_cdata = False
        self.counted = 0, 0  # the last offset that `_place` found, in bytes and in characters
        self.parser = expat.ParserCreate("utf-8")
        self.parser.StartElementHandler = self._start
        self.parser.EndElementHandler = self._end
        self.parser.CharacterDataHandler = self._text
        self.parser.StartCdataSectionHandler = self.parser.EndCdataSectionHandler = self._cdata
        self.parser.SkippedEntityHandler = self._entity
        self.parser.ExternalEntityRefHandler = self._refuse_another_file

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        tag, page = name.rpartition(":")[2], self.page
        if not self.open:
            if tag not in ("TEI", "TEI.2"):
                self._fail(
                    f"its root is <{name}>, but the only XML that can be read is a single TEI "
                    "text. Give a file whose root is <TEI>, or the book as plain text"
                )
            self.prefix = name.removesuffix(tag)
        above = self.open[-1] if self.open else _Open("", 0, False, False, False)
        kind = attributes.get("type", "").lower() if DIVISION.fullmatch(tag) else ""
        is_read = above.is_read and tag not in UNREAD and kind not in NOT_STORY
        is_read &= not (above.tag == "choice" and tag in SECOND_CHOICES)
        if tag == "text" and len(self.open) == 1:
            is_read, self.text_element = True, self.text_element or self._place()
        is_linked = above.is_linked or (tag in NAMES and bool({"ref", "key"} & attributes.keys()))
        default_rendition = "it" if tag == "hi" else ""
        rendition = attributes.get("rend", attributes.get("rendition", default_rendition))
        is_italic = tag in ("emph", "foreign") or rendition.lstrip("#").startswith("it")
        self.open.append(_Open(tag, len(page.parts), is_read, is_linked, is_italic))
        if not is_read:
            return
        self._separate(tag)
        if attributes.get("break") == "no":
            page.pending, self.joins = "", True
        elif tag in LINE_STARTS:
            # A line break is kept after a hyphen, so that the tokeniser can rejoin a word that was
            # hyphenated at the end of a line.
            page.separate(
                "\n" if page.parts and page.parts[-1].endswith(("-", "\xad", "¬")) else " "
            )
        elif tag == "gap":
            page.write("…")
        elif tag == "milestone" and attributes.get("unit") == "chapter":
            page.divisions.append(Mark(page.length, CHAPTER))
        if tag.startswith("div") and not any(each.tag == "floatingText" for each in self.open):
            depth = sum(1 for each in self.open if each.tag.startswith("div"))
            page.contents.append(Mark(page.length, depth))
            if kind == "chapter":
                self.depths_of_chapters.append(depth)
            if kind in DIVISIONS:
                page.divisions.append(Mark(page.length, DIVISIONS[kind]))

    def _end(self, _name: str) -> None:
        closed, page = self.open.pop(), self.page
        self.has_title |= closed.tag == "title"
        if closed.is_read:
            self._separate(closed.tag)
        if closed.tag in ("front", "back"):
            page.mark_as_matter(closed.first_part)
        if closed.tag == "head" or closed.is_italic:
            start, text = page.since(closed.first_part)
            if text and closed.is_italic:
                page.italics.append((start, page.length))
            if text and closed.tag == "head" and DIVISION.fullmatch(self.open[-1].tag):
                page.headings.append(Mark(start, len(self.open), text))

    def _separate(self, tag: str) -> None:
        if tag in BLOCKS or DIVISION.fullmatch(tag):
            self.page.separate("\n\n")
        elif tag in ("l", "addrLine"):
            self.page.separate("\n")

    def _text(self, text: str) -> None:
        page, inner = self.page, self.open[-1]
        if not self.has_title and [each.tag for each in self.open[3:5]] == ["titleStmt", "title"]:
            page.title += text
        if not inner.is_read or ((self.joins or inner.tag == "choice") and text.isspace()):
            return
        page.write(text.lstrip() if self.joins else text)
        self.joins = False
        if (words := text.strip()) and not inner.is_linked:
            start = self._place()
            if self.xml[start] == "&" and not (
                self.is_in_cdata and self.xml.startswith(text, start)
            ):
                end = self.xml.index(";", start) + 1
            else:
                start += len(text) - len(text.lstrip())
                end = start + len(words)
            self.stretches.append(
                Stretch(
                    page.length - len(words),
                    page.length,
                    start,
                    end,
                    any(each.tag in NAMES for each in self.open),
                )
            )

    def _cdata(self) -> None:
        self.is_in_cdata = not self.is_in_cdata

    def _entity(self, name: str, is_parameter: bool) -> None:
        """Handle an entity whose definition is in an external DTD.

        The parser does not read that DTD. Most such entities also exist in HTML, as `&eacute;`
        does, so HTML's definition is used.
        """
        if not is_parameter:
            if f"{name};" not in html5:
                self._fail(
                    f"the entity &{name}; is defined in another file. Replace it with the text "
                    "that it stands for"
                )
            self._text(html5[f"{name};"])

    def _refuse_another_file(self, _context: str, _base: object, file: object, _id: object) -> int:
        self._fail(f"it includes {file}. Give the whole text in one file")

    def _place(self) -> int:
        """Return the parser's current offset in the XML, converted from bytes to characters."""
        (last, place), index = self.counted, self.parser.CurrentByteIndex
        self.counted = index, place + len(self.data[last:index].decode())
        return self.counted[1]

    def _fail(self, cause: str) -> NoReturn:
        raise UserError(f"{self.source}:{self.parser.CurrentLineNumber}: {cause}.")
