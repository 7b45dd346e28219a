"""A tagged book: its mentions, and the characters that they stand for."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import networkx as nx

from context_ner.files.text import AnyPath
from context_ner.names.spans import is_person
from context_ner.tagging.aliases import Aliases, apply_rows, read_rows
from context_ner.tagging.mentions import Mention
from context_ner.tagging.missed_names import with_names
from context_ner.tagging.network import Tie, find_ties
from context_ner.tagging.reading.books import BookText
from context_ner.tagging.reading.chapters import Chapter

if TYPE_CHECKING:
    import pandas as pd

PLACE = "LOC"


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
    _tagged: tuple[Mention, ...] | None = field(default=None, repr=False)  # before any were added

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

    def ties_frame(self) -> "pd.DataFrame":
        return _frame(self._ties, Tie)

    def network(self) -> "nx.Graph[str]":
        """The characters, with an edge between those who are named close together."""
        graph: nx.Graph[str] = nx.Graph()
        graph.add_nodes_from((each.name, {"mentions": each.mentions}) for each in self.characters)
        for tie in self._ties:
            earlier = graph.get_edge_data(tie.source, tie.target, {"weight": 0})["weight"]
            graph.add_edge(tie.source, tie.target, weight=earlier + tie.weight)
        return graph

    def with_aliases(self, file: AnyPath) -> "TaggedBook":
        """The same book, with the characters that an aliases file gives."""
        tagged = self.mentions if self._tagged is None else self._tagged
        names = {mention.name for mention in tagged}
        rows = list(read_rows(Path(file), names, self.text, len(self.chapters)))
        listed = {*self._drafted, *(m.name for m in tagged if is_person(m.type))}
        added = {row.alias for row in rows if row.character and row.alias not in listed}
        mentions = with_names(self._source, tagged, added)
        aliases = apply_rows(Path(file), rows, [*tagged, *mentions], self._drafted)
        named = with_characters(mentions, aliases, self._source)
        return replace(self, mentions=named, _tagged=tagged if added else None)

    @cached_property
    def _ties(self) -> list[Tie]:
        return list(find_ties(self.mentions))


def with_characters(
    mentions: Sequence[Mention], aliases: Aliases, source: BookText
) -> tuple[Mention, ...]:
    """A mention has none outside the story, or where a person's name stands for a place."""
    lead: Counter[str] = Counter()
    for mention in mentions:
        lead[mention.name] += is_person(mention.type) - (mention.type == PLACE)

    def character_of(mention: Mention) -> str | None:
        is_a_place = mention.type == PLACE and lead[mention.name] >= 0
        return (
            aliases.character_of(mention)
            if source.is_story(mention.start) and not is_a_place
            else None
        )

    return tuple(replace(mention, character=character_of(mention)) for mention in mentions)


def _character(name: str, mentions: Sequence[Mention]) -> Character:
    aliases = tuple(alias for alias, _ in Counter(m.name for m in mentions).most_common())
    return Character(name, aliases, len(mentions), mentions[0].chapter, mentions[-1].chapter)


def _frame(rows: Sequence[object], kind: type[Mention | Character | Tie]) -> "pd.DataFrame":
    import pandas as pd  # the command does without it, and starts sooner

    return pd.DataFrame(map(vars, rows), columns=[each.name for each in fields(kind)])
