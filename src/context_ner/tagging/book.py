"""A tagged book: its mentions, and the characters that they stand for."""

import os
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import networkx as nx

from context_ner.names.spans import is_person
from context_ner.tagging.aliases import read_aliases
from context_ner.tagging.mentions import Mention
from context_ner.tagging.network import count_meetings
from context_ner.tagging.reading.books import BookText
from context_ner.tagging.reading.headings import Chapter

if TYPE_CHECKING:
    import pandas as pd

PLACE = "LOC"
AnyPath = str | os.PathLike[str]


@dataclass(frozen=True)
class Character:
    name: str
    aliases: tuple[str, ...]  # the names that the book uses, from the most frequent
    mentions: int
    first_chapter: int
    last_chapter: int


@dataclass(frozen=True)
class TaggedBook:
    title: str
    method: str
    mentions: tuple[Mention, ...] = field(repr=False)
    _source: BookText = field(repr=False)
    _drafted: dict[str, str] = field(repr=False)  # each name's character, before any edits

    @property
    def text(self) -> str:
        """What the offsets of mentions and chapters index."""
        return self._source.text

    @property
    def chapters(self) -> tuple[Chapter, ...]:
        return tuple(self._source.chapters)

    @cached_property
    def characters(self) -> tuple[Character, ...]:
        """From the most often named."""
        groups = defaultdict(list)
        for mention in self.mentions:
            groups[mention.character].append(mention)
        characters = (_character(name, group) for name, group in groups.items() if name)
        return tuple(sorted(characters, key=lambda character: -character.mentions))

    def mentions_frame(self) -> "pd.DataFrame":
        return _frame(self.mentions, Mention)

    def characters_frame(self) -> "pd.DataFrame":
        return _frame(self.characters, Character)

    def network(self) -> "nx.Graph[str]":
        """The characters, with an edge between those who are named close together."""
        graph: nx.Graph[str] = nx.Graph()
        graph.add_nodes_from((each.name, {"mentions": each.mentions}) for each in self.characters)
        graph.add_weighted_edges_from(
            (*pair, n) for pair, n in count_meetings(self.mentions).items()
        )
        return graph

    def with_aliases(self, file: AnyPath) -> "TaggedBook":
        """The same book, with the characters that an aliases file gives."""
        names = {mention.name for mention in self.mentions}
        characters = read_aliases(Path(file), names, self._drafted)
        return replace(self, mentions=with_characters(self.mentions, characters))


def with_characters(
    mentions: Sequence[Mention], characters: Mapping[str, str]
) -> tuple[Mention, ...]:
    """Where a person's name also stands for a place, those mentions have no character."""
    lead: Counter[str] = Counter()
    for mention in mentions:
        lead[mention.name] += is_person(mention.type) - (mention.type == PLACE)
    return tuple(
        replace(
            m, character=None if m.type == PLACE and lead[m.name] >= 0 else characters.get(m.name)
        )
        for m in mentions
    )


def _character(name: str, mentions: Sequence[Mention]) -> Character:
    aliases = tuple(alias for alias, _ in Counter(m.name for m in mentions).most_common())
    return Character(name, aliases, len(mentions), mentions[0].chapter, mentions[-1].chapter)


def _frame(rows: Sequence[object], kind: type[Mention] | type[Character]) -> "pd.DataFrame":
    import pandas as pd  # the command does without it, and starts sooner

    return pd.DataFrame(map(vars, rows), columns=[each.name for each in fields(kind)])
