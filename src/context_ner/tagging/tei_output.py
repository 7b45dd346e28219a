"""A TEI file as it came, with its names marked and a list of its persons added."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import count
from pathlib import Path
from xml.sax.saxutils import escape, quoteattr

from context_ner.corpus.documents import Span
from context_ner.names.spans import is_person
from context_ner.tagging.book import TaggedBook
from context_ner.tagging.mentions import Mention
from context_ner.tagging.reading.tei import TeiFile

ELEMENTS = {"LOC": "placeName", "ORG": "orgName"}
MARKUP = re.compile(
    r"""<!--.*?-->|<\?.*?\?>|<!\[CDATA\[|\]\]>|<(?:[^>"']|"[^"]*"|'[^']*')*>""", re.DOTALL
)
CDATA = re.compile(r"<!--.*?-->|(<!\[CDATA\[.*?\]\]>)", re.DOTALL)
ID = re.compile(r"""\bid\s*=\s*["']([^"']*)""")


def write_tei(path: Path, book: TaggedBook) -> None:
    tei = book._source.tei
    assert tei
    taken = set(ID.findall(tei.xml))
    ids = {each.name: _new_id(each.name, taken) for each in book.characters}
    unparsed = [match.span() for match in CDATA.finditer(tei.xml) if match[1]]
    insertions = [(tei.text_element, _list_of_persons(book, ids, tei.prefix))] if ids else []
    for mention in book.mentions:
        is_a_person = mention.character or is_person(mention.type)
        element = "persName" if is_a_person else ELEMENTS.get(mention.type, "name")
        attributes = f" type={quoteattr(mention.type)}" * (element == "name")
        attributes += f' ref="#{ids[mention.character]}"' if mention.character else ""
        for start, end in _places(mention, tei):
            wrapped = "]]>{}<![CDATA[" if any(a < start < b for a, b in unparsed) else "{}"
            insertions.append((start, wrapped.format(f"<{tei.prefix}{element}{attributes}>")))
            insertions.append((end, wrapped.format(f"</{tei.prefix}{element}>")))
    pieces, place = [], 0
    for at, markup in insertions:
        pieces += [tei.xml[place:at], markup.encode("ascii", "xmlcharrefreplace").decode()]
        place = at
    path.write_bytes("".join([*pieces, tei.xml[place:]]).encode(tei.encoding))


def _new_id(name: str, taken: set[str]) -> str:
    plain = unicodedata.normalize("NFKD", name).encode("ascii", "ignore").decode()
    stem = "-".join(["person", *re.findall(r"[a-z0-9]+", plain.lower())])
    taken.add(
        new := next(each for n in count(1) if (each := stem + f"-{n}" * (n > 1)) not in taken)
    )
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


def _places(mention: Mention, tei: TeiFile) -> list[Span]:
    """Where it stands in the file. It has several parts if one element would overlap another."""
    first = bisect_right(tei.stretches, mention.start, key=lambda stretch: stretch.end)
    last = bisect_left(tei.stretches, mention.end, key=lambda stretch: stretch.start)
    parts = []
    for start, end, file_start, file_end, is_a_name in tei.stretches[first:last]:
        if is_a_name and not mention.character:
            continue  # there is no link to add
        if tei.xml[file_start] != "&" or end - start == file_end - file_start == 1:
            file_start += max(0, mention.start - start)
            file_end -= max(0, end - mention.end)
        elif start < mention.start or mention.end < end:
            continue  # an entity that stands for more than the name
        parts.append((file_start, file_end))
    return list(_whole(tei.xml, parts[0][0], parts[-1][1])) or parts if parts else []


def _whole(xml: str, start: int, end: int) -> Iterator[Span]:
    """It takes in the tags at its edges, as in `Mr. <hi>Hale</hi>`."""
    opened = 0
    for markup in MARKUP.findall(xml, start, end):
        if "CDATA" in markup or markup == "]]>":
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
    return -1 if markup[1] == "/" else int(markup[1] not in "!?" and markup[-2] != "/")
