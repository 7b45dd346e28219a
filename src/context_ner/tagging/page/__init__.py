"""Writes a tagged book as one HTML page, with its characters, network, chapters and text."""

import os
from collections import Counter, defaultdict
from pathlib import Path

import networkx as nx

from context_ner.files.html import render
from context_ner.files.storage import write_text
from context_ner.names.spans import is_person
from context_ner.tagging.book import TaggedBook
from context_ner.tagging.network import WINDOW
from context_ner.tagging.page.drawing import draw_network
from context_ner.tagging.page.labels import label_of, short_title
from context_ner.tagging.page.paragraphs import paragraphs_of
from context_ner.tagging.tables import names_by_frequency

TEMPLATE = Path(__file__).with_name("book.html.j2")
# The page shows how often each character is named in each chapter. A book with fewer than two
# chapters is divided into this many equal parts instead.
STRETCHES = 20
MEANINGS = {
    "LOC": "places",
    "ORG": "organisations",
    "MISC": "other names, such as of peoples, events and works",
}


def readable(file_name: str) -> str:
    """Return a file name that can be displayed, by replacing any bytes that are not valid UTF-8."""
    return os.fsencode(file_name).decode(errors="replace")


def title_of(book: TaggedBook) -> str:
    return book._source.title or readable(book.title)


def write_page(path: Path, book: TaggedBook) -> None:
    has_chapters = len(book.chapters) > 1
    presence: dict[str, Counter[int]] = defaultdict(Counter)
    in_chapter: dict[int, Counter[str]] = defaultdict(Counter)
    for mention in book.mentions:
        if mention.character:
            stretch = STRETCHES * mention.start // len(book.text)
            column = max(0, mention.chapter - 1) if has_chapters else stretch
            presence[mention.character][column] += 1
            in_chapter[mention.chapter][mention.character] += 1
    types = Counter(mention.type for mention in book.mentions)
    network, names = book.network(), names_by_frequency(book.mentions)
    page = render(
        TEMPLATE,
        title=title_of(book),
        stem=readable(book.title),
        doubts=book._source.doubts,
        book=book,
        types=types.most_common(),
        type_number={kind: number for number, (kind, _) in enumerate(types.most_common())},
        meanings={kind: "persons" if is_person(kind) else MEANINGS.get(kind) for kind in types},
        character_number=_addresses(book),
        columns=len(book.chapters) if has_chapters else STRETCHES,
        has_chapters=has_chapters,
        presence=presence,
        in_chapter=in_chapter,
        network=draw_network(network),
        companions={name: _companions(network, name) for name in network},
        window=WINDOW,
        names=names,
        name_number={(each.name, each.type): each.first for each in names},
        short_title=short_title,
        label_of=label_of,
        keeps_lines=book._source.keeps_lines,
        paragraphs=list(paragraphs_of(book)),
        chapter_at={chapter.start: chapter for chapter in book.chapters},
    )
    write_text(path, page)


def _addresses(book: TaggedBook) -> dict[str, int]:
    """Return the number that identifies each character in the page's links.

    The number is the offset of one of the character's mentions. Offsets do not change when the user
    corrects the characters in the aliases file, so saved links keep working.
    """
    first = {(m.character, m.name): m.start for m in reversed(book.mentions)}
    return {each.name: first[each.name, each.aliases[0]] for each in book.characters}


def _companions(network: "nx.Graph[str]", name: str) -> list[tuple[str, int]]:
    """Return the neighbours of `name` in the network with their edge weights, highest first."""
    return Counter({other: tie["weight"] for other, tie in network[name].items()}).most_common()
