"""The page of a tagged book: one file with its cast, network, chapters and text."""

import os
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from context_ner.files.html import render
from context_ner.files.storage import write_text
from context_ner.names.spans import is_person
from context_ner.tagging.book import TaggedBook
from context_ner.tagging.mentions import Mention
from context_ner.tagging.network import WINDOW
from context_ner.tagging.page.drawing import draw_network
from context_ner.tagging.tables import names_by_frequency

TEMPLATE = Path(__file__).with_name("book.html.j2")
STRETCHES = 20  # stand in for chapters, in a book without any
MEANINGS = {
    "LOC": "places",
    "ORG": "organisations",
    "MISC": "other names, such as of peoples, events and works",
}


class Paragraph(NamedTuple):
    start: int
    runs: list[str | Mention]
    is_heading: bool


def readable(file_name: str) -> str:
    """A file's name may hold bytes that are not UTF-8."""
    return os.fsencode(file_name).decode(errors="replace")


def write_page(path: Path, book: TaggedBook) -> None:
    has_chapters = len(book.chapters) > 1
    presence: dict[str, Counter[int]] = defaultdict(Counter)
    in_chapter: dict[int, Counter[str]] = defaultdict(Counter)
    for mention in book.mentions:
        if mention.character:
            stretch = STRETCHES * mention.start // len(book.text)
            presence[mention.character][
                max(0, mention.chapter - 1) if has_chapters else stretch
            ] += 1
            in_chapter[mention.chapter][mention.character] += 1
    types = Counter(mention.type for mention in book.mentions)
    page = render(
        TEMPLATE,
        title=readable(book.title),
        book=book,
        types=types.most_common(),
        type_number={kind: number for number, (kind, _) in enumerate(types.most_common())},
        meanings={kind: "persons" if is_person(kind) else MEANINGS.get(kind) for kind in types},
        character_number={each.name: number for number, each in enumerate(book.characters)},
        columns=len(book.chapters) if has_chapters else STRETCHES,
        has_chapters=has_chapters,
        presence=presence,
        in_chapter=in_chapter,
        network=draw_network(book.network()),
        window=WINDOW,
        names=names_by_frequency(book.mentions),
        paragraphs=list(_paragraphs(book)),
        chapter_at={chapter.start: chapter for chapter in book.chapters},
    )
    write_text(path, page)


def _paragraphs(book: TaggedBook) -> Iterator[Paragraph]:
    pending, headings = deque(book.mentions), set(book._source.headings)
    for start, end in book._source.paragraphs:
        runs: list[str | Mention] = []
        position = start
        while pending and pending[0].start < end:
            mention = pending.popleft()
            runs += [book.text[position : mention.start], mention]
            position = mention.end
        yield Paragraph(start, [*runs, book.text[position:end]], start in headings)
