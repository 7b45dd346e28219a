"""Writes a copy of a TEI file, with its names marked and a list of its persons added.

TEI (Text Encoding Initiative) is an XML format for books. In this module, a tag is an XML tag such
as `<persName>`, and not a NER tag.
"""

import logging
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from context_ner.corpus.documents import Span
from context_ner.errors import UserError
from context_ner.names.spans import is_person
from context_ner.tagging.book import TaggedBook
from context_ner.tagging.mentions import Mention
from context_ner.tagging.reading.tei import TeiFile, read_tei

log = logging.getLogger(__name__)

ELEMENTS = {"LOC": "placeName", "ORG": "orgName"}
MARKUP = re.compile(
    r"""<!--.*?-->|<\?.*?\?>|<!\[CDATA\[|\]\]>|<(?:[^>"']|"[^"]*"|'[^']*')*>""", re.DOTALL
)
CDATA = re.compile(r"<!--.*?-->|(<!\[CDATA\[.*?\]\]>)", re.DOTALL)
ID = re.compile(r"""\bid\s*=\s*["']([^"']*)""")
P4_ROOT = re.compile(r"<TEI\.2[\s>]")
ELEMENT_NAME = re.compile(r"</?(?:[\w.-]+:)?([\w.-]+)")
# These elements each mark a token or a part of one. TEI allows no name element inside them.
TOKENS = {"w", "pc", "c", "m", "g"}
ALLOWED_IN_A_NAME = {
    *TOKENS,
    *("abbr", "add", "addName", "anchor", "cb", "choice", "corr", "del", "emph", "expan"),
    *("foreign", "forename", "fw", "gap", "genName", "hi", "lb", "milestone", "name", "nameLink"),
    *("note", "orig", "pb", "persName", "placeName", "reg", "roleName", "seg", "sic", "supplied"),
    *("surname", "unclear"),
}


def write_tei(path: Path, book: TaggedBook) -> None:
    """Write a copy of the book's TEI file in which the names are marked.

    If the copy would be invalid, or its text would differ from the book's text, log a warning and
    write nothing.
    """
    tei = book._source.tei
    assert tei
    if P4_ROOT.search(tei.xml, 0, tei.text_element):
        cause = "the file is TEI P4, which has no place for a list of persons. Convert it to P5"
    else:
        marked = _with_names(book, tei).encode(tei.encoding)
        with suppress(UserError):
            if "".join(read_tei(marked, book.title)[0].parts) == book.text:
                path.write_bytes(marked)
                return
        cause = (
            "marking its names would change its text. Replace the file's XML entities with the "
            "text that they stand for"
        )
    log.warning(f"Warning: {book.title} gets no TEI output, because {cause}.")


def _with_names(book: TaggedBook, tei: TeiFile) -> str:
    """Return the XML with a list of persons inserted, and each mention wrapped in an element."""
    taken = set(ID.findall(tei.xml))
    ids = {each.name: _new_id(each.name, taken) for each in book.characters}
    unparsed = [match.span() for match in CDATA.finditer(tei.xml) if match[1]]
    pieces, place = [tei.xml[: tei.text_element]], tei.text_element
    if ids:
        pieces.append(_in_ascii(_list_of_persons(book, ids, tei.prefix)))
    for mention, (start, end) in _places(book, tei):
        if start < place:
            # This mention is in the same token element as the previous mention, so that element is
            # already wrapped.
            continue
        is_a_person = mention.character or is_person(mention.type)
        element = "persName" if is_a_person else ELEMENTS.get(mention.type, "name")
        attributes = f" type={quoteattr(mention.type)}" if element == "name" else ""
        if mention.character:
            attributes += f' ref="#{ids[mention.character]}"'
        # A CDATA section cannot hold a tag, so the section is closed before each new tag and
        # reopened after it.
        wrapped = "]]>{}<![CDATA[" if any(a < start < b for a, b in unparsed) else "{}"
        opening = wrapped.format(_in_ascii(f"<{tei.prefix}{element}{attributes}>"))
        closing = wrapped.format(f"</{tei.prefix}{element}>")
        pieces += [tei.xml[place:start], opening, tei.xml[start:end], closing]
        place = end
    return "".join([*pieces, tei.xml[place:]])


def _in_ascii(markup: str) -> str:
    return markup.encode("ascii", "xmlcharrefreplace").decode()


def _new_id(name: str, taken: set[str]) -> str:
    """Make an unused XML id from a character's name, and add the id to the used ids in `taken`."""
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    stem = "-".join(["person", *re.findall(r"[a-z0-9]+", plain.lower())])
    new, number = stem, 1
    while new in taken:
        number += 1
        new = f"{stem}-{number}"
    taken.add(new)
    return new


def _list_of_persons(book: TaggedBook, ids: dict[str, str], prefix: str) -> str:
    def element(name: str, content: str, attributes: str = "") -> str:
        return f"<{prefix}{name}{attributes}>{content}</{prefix}{name}>"

    persons = ""
    for character in book.characters:
        names = element("persName", escape(character.name))
        for alias in (alias for alias in character.aliases if alias != character.name):
            names += element("persName", escape(alias), ' type="alias"')
        persons += "\n" + element("person", names, f' xml:id="{ids[character.name]}"')
    return element("standOff", element("listPerson", persons + "\n"))


def _places(book: TaggedBook, tei: TeiFile) -> Iterator[tuple[Mention, Span]]:
    """Yield each mention with the span that it occupies in the XML.

    If a single element cannot validly wrap a mention, the mention is yielded several times, once
    with the span of each of its parts.
    """
    tokens = list(_token_elements(tei.xml))
    stretches_at = Counter(stretch.file_start for stretch in tei.stretches)
    for mention in book.mentions:
        first = bisect_right(tei.stretches, mention.start, key=lambda stretch: stretch.end)
        last = bisect_left(tei.stretches, mention.end, key=lambda stretch: stretch.start)
        parts = []
        for start, end, file_start, file_end, is_a_name in tei.stretches[first:last]:
            if is_a_name and not mention.character:
                continue  # the file marks this name already, and there is no character to link
            if tei.xml[file_start:file_end] == book.text[start:end]:
                file_start += max(0, mention.start - start)
                file_end -= max(0, end - mention.end)
            elif start < mention.start or mention.end < end or stretches_at[file_start] > 1:
                continue  # the name is only part of what an XML entity stands for
            token = bisect_right(tokens, file_start, key=lambda span: span[1])
            is_in_a_token = token < len(tokens) and tokens[token][0] <= file_start
            parts.append(tokens[token] if is_in_a_token else (file_start, file_end))
        if parts:
            for span in list(_whole(tei.xml, parts[0][0], parts[-1][1])) or parts:
                yield mention, span


def _token_elements(xml: str) -> Iterator[Span]:
    """Yield the span of each outermost token element, such as `<w>Hale</w>`, tags included."""
    start = depth = 0
    for markup in MARKUP.finditer(xml):
        if _name_in(markup[0]) in TOKENS:
            if not depth:
                start = markup.start()
            depth += _depth_change(markup[0])
            if not depth:
                yield start, markup.end()


def _name_in(markup: str) -> str | None:
    """Return the element name in a tag, or None if the markup is not a tag, such as a comment."""
    match = ELEMENT_NAME.match(markup)
    return match[1] if match else None


def _whole(xml: str, start: int, end: int) -> Iterator[Span]:
    """Yield a name's span, widened so that every element inside the span is complete.

    In `Mr. <hi>Hale</hi>`, for example, the span grows to include `</hi>`. Yield nothing if
    wrapping the span in one element would make the file invalid.
    """
    opened = 0
    for markup in MARKUP.findall(xml, start, end):
        if "CDATA" in markup or markup == "]]>":
            return
        if (name := _name_in(markup)) and name not in ALLOWED_IN_A_NAME:
            return
        opened += _depth_change(markup)
        if opened < 0:
            before = MARKUP.fullmatch(xml, xml.rfind("<", 0, start), start)
            if not before or _depth_change(before[0]) != 1:
                return
            start, opened = before.start(), 0
    for _ in range(opened):
        if not xml.startswith("</", end):
            return
        end = xml.index(">", end) + 1
    yield start, end


def _depth_change(markup: str) -> int:
    """Return 1 for an opening tag, -1 for a closing tag, and 0 for any other markup."""
    if markup[1] == "/":
        return -1
    if markup[1] in "!?" or markup[-2] == "/":
        return 0
    return 1
