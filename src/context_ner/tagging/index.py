"""Writes the index of a folder of tagged books, which is one CSV table and one HTML page."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain, count
from pathlib import Path
from urllib.parse import quote

from context_ner.errors import UserError
from context_ner.files.html import render
from context_ner.files.spreadsheets import write_spreadsheet
from context_ner.files.storage import Format, checksum, write_text
from context_ner.tagging.book import Character
from context_ner.tagging.outputs import PAGE, RECORD, RECORDS
from context_ner.tagging.page import TEMPLATE, readable, title_of
from context_ner.tagging.tables import CHARACTER_COLUMNS, character_row

STATE = ".index.json"


@dataclass(frozen=True)
class Summary:
    """The facts that the index shows about one book."""

    stem: str
    link: str
    title: str
    chapters: int
    doubts: list[str]
    characters: tuple[Character, ...]


@dataclass(frozen=True)
class Index:
    """The data that is saved between runs, so that unchanged books need not be parsed again."""

    # A book's key is the link to its page, followed by the checksum of its `.book.json` file.
    books: dict[str, Summary] = field(default_factory=dict)
    # These are the checksums of the table and the page as we last wrote them.
    written: list[str] = field(default_factory=list)


INDEXES = Format("book index", 1, Index)


def write_index(folder: Path) -> Path | None:
    """Write the index and return its page's path, or None if there are fewer than two books."""
    if len(records := sorted(folder.glob(f"*{RECORD}"))) < 2:
        return None
    earlier = Index()
    with suppress(OSError, UserError):
        earlier = INDEXES.read(folder / STATE)
    index = Index(dict(_summaries(records, earlier)))

    def free_name(stem: str, suffix: str) -> Path:
        """Return a path to write to without replacing a file of the user's.

        For example, try `index.html`, then `index-2.html`, and so on. A path is free if it does not
        exist, or if it holds an unchanged file from our previous run.
        """
        numbered = (f"{stem}-{number}" for number in count(2))
        paths = (folder / f"{name}{suffix}" for name in chain([stem], numbered))
        return next(
            path
            for path in paths
            if not os.path.lexists(path) or (path.is_file() and checksum(path) in earlier.written)
        )

    table, page = free_name("books", ".csv"), free_name("index", PAGE)
    rows = [
        (b.stem, b.title, *character_row(c)) for b in index.books.values() for c in b.characters
    ]
    write_spreadsheet(table, f"book,title,{CHARACTER_COLUMNS}", rows)
    template, books = TEMPLATE.with_name("index.html.j2"), list(index.books.values())
    write_text(page, render(template, books=books, table=table.name, page=page.name))
    index.written.extend([checksum(table), checksum(page)])
    INDEXES.write(folder / STATE, index)
    return page


def _summaries(records: list[Path], earlier: Index) -> Iterator[tuple[str, Summary]]:
    for path in records:
        stem = path.name.removesuffix(RECORD)
        link = quote(os.fsencode(stem + PAGE))
        if (key := f"{link} {checksum(path)}") in earlier.books:
            yield key, earlier.books[key]
            continue
        with suppress(UserError):  # another program's file may have the same suffix
            book = RECORDS.read(path).book
            facts = len(book.chapters), book._source.doubts, book.characters
            yield key, Summary(readable(stem), link, title_of(book), *facts)
