"""A tagged book's tables, its list of mentions and its network, as files."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import networkx as nx

from context_ner.files.spreadsheets import write_spreadsheet
from context_ner.files.storage import write_text
from context_ner.tagging.book import TaggedBook
from context_ner.tagging.mentions import Mention

MENTIONS_VERSION = 1


class Name(NamedTuple):
    name: str
    type: str
    mentions: int
    confidence: float
    first: int


def names_by_frequency(mentions: Sequence[Mention]) -> list[Name]:
    groups = defaultdict(list)
    for mention in mentions:
        groups[mention.name, mention.type].append(mention)
    names = [
        Name(*key, len(group), round(fmean(m.confidence for m in group), 3), group[0].start)
        for key, group in groups.items()
    ]
    return sorted(names, key=lambda name: -name.mentions)


def write_names(path: Path, book: TaggedBook) -> None:
    write_spreadsheet(path, ",".join(Name._fields), names_by_frequency(book.mentions))


def write_mentions(path: Path, book: TaggedBook) -> None:
    keys = "text type start end sentence confidence version character chapter".split()  # noqa: SIM905
    values = ({**vars(mention), "version": MENTIONS_VERSION} for mention in book.mentions)
    write_text(path, "".join(f"{json.dumps({k: v[k] for k in keys})}\n" for v in values))


def write_characters(path: Path, book: TaggedBook) -> None:
    rows = (
        (each.name, "; ".join(each.aliases), each.mentions, each.first_chapter, each.last_chapter)
        for each in book.characters
    )
    write_spreadsheet(path, "name,aliases,mentions,first_chapter,last_chapter", rows)


def write_chapters(path: Path, book: TaggedBook) -> None:
    titles = {chapter.number: chapter.title for chapter in book.chapters}
    counts = Counter((m.chapter, m.character) for m in book.mentions if m.character)
    in_order = sorted(counts.items(), key=lambda item: (item[0][0], -item[1]))
    rows = ((number, titles.get(number, ""), name, count) for (number, name), count in in_order)
    write_spreadsheet(path, "chapter,title,character,mentions", rows)


def write_network(path: Path, book: TaggedBook) -> None:
    nx.write_gexf(book.network(), path)
