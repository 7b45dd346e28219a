"""The text of an HTML page, with a blank line between its blocks."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field

from bs4 import BeautifulSoup, Tag, UnusualUsageWarning
from bs4.dammit import EncodingDetector
from bs4.element import NavigableString, PageElement

from context_ner.errors import UserError
from context_ner.tagging.reading.headings import Mark

MAX_MARKUP_MB = 30  # the longest novels take 10
HTML_SUFFIXES = {".html", ".htm", ".xhtml"}
OPENS_HTML = re.compile(rb"(?is)(\xef\xbb\xbf)?\s*(<\?xml[^>]*>\s*)?<(!doctype\s+html|html[\s>])")

LEVELS = {f"h{level}": level for level in range(1, 7)}
BLOCKS = {
    *LEVELS,
    *"address article aside blockquote body caption center dd div dt figcaption figure".split(),  # noqa: SIM905
    *"footer header hr li main ol p pre section table td th tr ul".split(),  # noqa: SIM905
}
UNREAD_ELEMENTS = {"title", "script", "style", "template", "nav", "rt", "rp"}
UNREAD_ROLES = {"pagenum", "pageno", "pagebreak", "fnanchor", "noteref"}


@dataclass
class Page:
    text: str = ""
    marks: list[Mark] = field(default_factory=list)
    anchors: dict[str, int] = field(default_factory=dict)  # where each id stands in the text


def parse(data: bytes, source: str) -> BeautifulSoup:
    """In the encoding that the page declares, or else UTF-8."""
    data, marked = EncodingDetector.strip_byte_order_mark(data)
    encoding = marked or EncodingDetector.find_declared_encoding(data, is_html=True) or "utf-8"
    try:
        # Browsers read Latin-1 as Windows-1252, and pages rely on that.
        text = data.decode("cp1252" if encoding in ("iso-8859-1", "latin1") else encoding)
    except (UnicodeDecodeError, LookupError) as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise UserError(
            f"{source}:{line}: the text is not {encoding.upper()}. Save it as UTF-8, and declare "
            "no other encoding."
        ) from error
    with warnings.catch_warnings(action="ignore", category=UnusualUsageWarning):
        return BeautifulSoup(text, "html.parser")


def read_html(data: bytes, source: str) -> Page:
    page, writer = Page(), _Writer()
    headings: list[int] = []  # the first part of each heading that is open
    preformatted = 0
    for element, opens in _walk(parse(data, source)):
        if not isinstance(element, Tag):
            writer.write(str(element), as_it_is=preformatted > 0)
            continue
        if element.name == "br" or (element.name in BLOCKS and headings):
            writer.separate(" " if headings else "\n")
        if element.name in BLOCKS and (element.name in LEVELS or not headings):
            writer.separate("\n\n")
        preformatted += (element.name == "pre") * (1 if opens else -1)
        if opens:
            page.anchors.setdefault(str(element.get("id") or element.get("name")), writer.length)
            if element.name == "img" and len(alt := str(element.get("alt", ""))) == 1:
                writer.write(alt)  # a drop capital
        if element.name in LEVELS:
            if opens:
                headings.append(len(writer.parts))
            elif title := "".join(writer.parts[headings.pop() :]).strip():
                page.marks.append(Mark(writer.length - len(title), LEVELS[element.name], title))
    page.text = "".join(writer.parts)
    return page


def _walk(root: Tag) -> Iterator[tuple[PageElement, bool]]:
    """Each string, and each element as it opens and as it closes. Recursion would overflow."""
    waiting: list[tuple[PageElement, bool]] = [(root, True)]
    while waiting:
        element, opens = waiting.pop()
        if isinstance(element, Tag) and not _is_unread(element):
            yield element, opens
            if opens:
                waiting += [(element, False), *((c, True) for c in reversed(element.contents))]
        elif type(element) is NavigableString:  # comments and the like are subclasses
            yield element, True


def _is_unread(element: Tag) -> bool:
    """Scripts, menus, page numbers and footnote marks."""
    roles = {
        role.removeprefix("doc-")
        for attribute in ("class", "epub:type", "role")
        for role in " ".join(element.get_attribute_list(attribute)).split()
    }
    is_a_mark = element.name == "sup" and not element.get_text().strip().isalpha()
    is_hidden = element.name in UNREAD_ELEMENTS or element.has_attr("hidden")
    # Some books give the class `pagebreak` to a block of text that starts a page.
    return is_hidden or is_a_mark or (element.name not in BLOCKS and bool(roles & UNREAD_ROLES))


class _Writer:
    """Joins strings as a browser shows them: of several separators in a row, the widest stays."""

    SEPARATORS = ("", " ", "\n", "\n\n")

    def __init__(self) -> None:
        self.parts: list[str] = []
        self.length = 0
        self.pending = ""

    def separate(self, separator: str) -> None:
        self.pending = max(self.pending, separator, key=self.SEPARATORS.index)

    def write(self, text: str, as_it_is: bool = False) -> None:
        self.separate(" " * text[:1].isspace())
        if words := text.strip() if as_it_is else " ".join(text.split()):
            self.parts.append(self.pending * bool(self.parts) + words)
            self.length += len(self.parts[-1])
            self.pending = " " * text[-1].isspace()
