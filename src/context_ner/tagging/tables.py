"""Writes a tagged book's CSV tables, its list of mentions and its network of characters."""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

import networkx as nx

from context_ner.files.spreadsheets import write_spreadsheet
from context_ner.files.storage import write_text
from context_ner.tagging.aliases import NOT_IN_XML
from context_ner.tagging.book import Character, TaggedBook
from context_ner.tagging.mentions import Mention

MENTIONS_VERSION = 1
CHARACTER_COLUMNS = "name,aliases,mentions,first_chapter,last_chapter"


class NameCount(NamedTuple):
    name: str
    type: str
    mentions: int
    confidence: float
    first: int  # the offset of the name's first mention


def names_by_frequency(mentions: Sequence[Mention]) -> list[NameCount]:
    groups = defaultdict(list)
    for mention in mentions:
        groups[mention.name, mention.type].append(mention)
    names = [
        NameCount(*key, len(group), round(fmean(m.confidence for m in group), 3), group[0].start)
        for key, group in groups.items()
    ]
    return sorted(names, key=lambda name: -name.mentions)


def write_names(path: Path, book: TaggedBook) -> None:
    write_spreadsheet(path, ",".join(NameCount._fields), names_by_frequency(book.mentions))


def write_mentions(path: Path, book: TaggedBook) -> None:
    keys = "text type start end sentence confidence version character chapter".split()  # noqa: SIM905
    values = ({**vars(mention), "version": MENTIONS_VERSION} for mention in book.mentions)
    write_text(path, "".join(f"{json.dumps({k: v[k] for k in keys})}\n" for v in values))


def write_characters(path: Path, book: TaggedBook) -> None:
    write_spreadsheet(path, CHARACTER_COLUMNS, map(character_row, book.characters))


def character_row(each: Character) -> tuple[object, ...]:
    return each.name, "; ".join(each.aliases), each.mentions, each.first_chapter, each.last_chapter


def write_chapters(path: Path, book: TaggedBook) -> None:
    titles = {chapter.number: chapter.title for chapter in book.chapters}
    in_order = sorted(_by_chapter(book).items(), key=lambda item: (item[0][0], -item[1]))
    rows = ((number, titles.get(number, ""), name, count) for (number, name), count in in_order)
    write_spreadsheet(path, "chapter,title,character,mentions", rows)


def write_ties(path: Path, book: TaggedBook) -> None:
    titles = {chapter.number: chapter.title for chapter in book.chapters}
    rows = (
        (t.chapter, titles.get(t.chapter, ""), t.source, t.target, t.weight) for t in book._ties
    )
    write_spreadsheet(path, "chapter,title,source,target,weight", rows)


def write_network(path: Path, book: TaggedBook) -> None:
    """Write the network of characters as a GEXF file, which the graph viewer Gephi can open.

    Chapter numbers are stored as times, so that Gephi's timeline steps through the chapters.
    """
    graph = book.network()

    def add(attributes: dict[str, Any], name: str, count: int, chapter: int) -> None:
        time = (float(chapter), float(chapter))
        attributes.setdefault("spells", []).append(time)
        attributes.setdefault(name, []).append((count, *time))

    if book.chapters:
        graph.graph["mode"] = "dynamic"
        for (chapter, name), count in _by_chapter(book).items():
            add(graph.nodes[name], "mentions_in_chapter", count, chapter)
        for tie in book._ties:
            add(graph.edges[tie.source, tie.target], "weight_in_chapter", tie.weight, tie.chapter)
    nx.write_gexf(nx.relabel_nodes(graph, lambda name: NOT_IN_XML.sub("\ufffd", name)), path)


def _by_chapter(book: TaggedBook) -> Counter[tuple[int, str]]:
    """Count the mentions of each character in each chapter."""
    return Counter((m.chapter, m.character) for m in book.mentions if m.character)
