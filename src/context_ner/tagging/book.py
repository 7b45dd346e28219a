"""Defines a tagged book, which holds a book's text, its mentions and its characters.

A mention is one occurrence of a name in the text. A character is a person in the story. Rules first
decide which character each name refers to. The user can then correct those decisions in the aliases
file, which is a CSV file with a row for each name.
"""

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
    """A person of the story, with all the names that the book uses for that person.

    Attributes:
        name: What the character is called in the outputs.
        aliases: The names that the book uses for the character, most frequent first.
        mentions: The number of mentions of all those names.
        first_chapter: The number of the chapter that has the first mention. Text before chapter 1
            counts as chapter 0.
        last_chapter: The number of the chapter that has the last mention.

    Example:
        >>> for character in book.characters:
        ...     print(character.name, character.mentions, character.aliases)
    """

    name: str
    aliases: tuple[str, ...]
    mentions: int
    first_chapter: int
    last_chapter: int


@dataclass(frozen=True)
class TaggedBook:
    """A book with its mentions, characters and chapters, as `BookTagger` returns it.

    Attributes:
        title: The name of the book's file without its suffix, or the title that was given to
            `BookTagger.tag_text`.
        method: A description of the model that tagged the book, and of the context that it used.
        mentions: Every mention of a name, in the order of the text.

    Example:
        >>> book = BookTagger().tag_file("novel.epub")
        >>> print(book.characters_frame().head())
    """

    title: str
    method: str
    mentions: tuple[Mention, ...] = field(repr=False)
    _source: BookText = field(repr=False)
    # This maps each name to the character that the rules chose for it. The user's corrections never
    # change this mapping.
    _drafted: dict[str, str] = field(repr=False)
    # These are the mentions from before an aliases file added names that the model had missed. The
    # field is None if no name was added.
    _tagged: tuple[Mention, ...] | None = field(default=None, repr=False)

    @property
    def text(self) -> str:
        """The book's text. The offsets of mentions and chapters are positions in this string."""
        return self._source.text

    @property
    def chapters(self) -> tuple[Chapter, ...]:
        """The book's chapters in order, or an empty tuple if none were found."""
        return tuple(self._source.chapters)

    @cached_property
    def characters(self) -> tuple[Character, ...]:
        """The book's characters, most often mentioned first."""
        groups = defaultdict(list)
        for mention in self.mentions:
            groups[mention.character].append(mention)
        characters = (_character(name, group) for name, group in groups.items() if name)
        return tuple(sorted(characters, key=lambda character: -character.mentions))

    def mentions_frame(self) -> "pd.DataFrame":
        """Return the book's mentions as a table.

        Returns:
            A DataFrame with a row for each mention and a column for each field of `Mention`.

        Example:
            >>> book.mentions_frame()["type"].value_counts()
        """
        return _frame(self.mentions, Mention)

    def characters_frame(self) -> "pd.DataFrame":
        """Return the book's characters as a table, most often mentioned first.

        Returns:
            A DataFrame with a row for each character and a column for each field of `Character`.

        Example:
            >>> book.characters_frame().head(10)
        """
        return _frame(self.characters, Character)

    def ties_frame(self) -> "pd.DataFrame":
        """Return a table of how often two characters are named close together in each chapter.

        Returns:
            A DataFrame with the columns `chapter`, `source`, `target` and `weight`. `source` and
            `target` are the two characters. `weight` is a number of sentences. A sentence counts if
            it names one of the two characters, and the other character is named in the same
            sentence or in the two sentences before it.

        Example:
            >>> book.ties_frame().query("chapter == 1")
        """
        return _frame(self._ties, Tie)

    def network(self) -> "nx.Graph[str]":
        """Return the network of the characters who are named close together.

        Returns:
            A NetworkX graph with a node for each character. A node's `mentions` attribute counts
            that character's mentions. An edge's `weight` is the pair's weight in `ties_frame`,
            summed over all chapters.

        Example:
            >>> dict(book.network().degree(weight="weight"))
        """
        graph: nx.Graph[str] = nx.Graph()
        graph.add_nodes_from((each.name, {"mentions": each.mentions}) for each in self.characters)
        for tie in self._ties:
            earlier = graph.get_edge_data(tie.source, tie.target, {"weight": 0})["weight"]
            graph.add_edge(tie.source, tie.target, weight=earlier + tie.weight)
        return graph

    def with_aliases(self, file: AnyPath) -> "TaggedBook":
        """Return a copy of the book whose characters are corrected by an aliases file.

        Args:
            file: A CSV file with the columns `alias` and `character`. `write_outputs` writes such a
                file, `STEM.aliases.csv`, for you to edit.

        Returns:
            The corrected book. If the file does not list a name, that name keeps the character that
            the rules chose for it. The file may also give a character to a name that the model
            missed. The text is then searched for that name, and its occurrences become mentions.

        Raises:
            UserError: The file has an invalid row, or it assigns one name to two characters in the
                same chapter.

        Example:
            >>> corrected = book.with_aliases("tagged/novel.aliases.csv")
        """
        tagged = self.mentions if self._tagged is None else self._tagged
        names = {mention.name for mention in tagged}
        rows = list(read_rows(Path(file), names, self.text, len(self.chapters)))
        listed = {*self._drafted, *(m.name for m in tagged if is_person(m.type))}
        added = [row for row in rows if row.character and row.alias not in listed]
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
    """Return the mentions, each with the character that `aliases` gives it.

    A mention outside the story, such as one in a preface, gets no character.

    A name such as `Florence` may be tagged as a person in some sentences and as a place in others.
    If the name is tagged as a person at least as often as it is tagged as a place, the mentions
    that are tagged as a place get no character.
    """
    as_person = Counter(mention.name for mention in mentions if is_person(mention.type))
    as_place = Counter(mention.name for mention in mentions if mention.type == PLACE)

    def character_of(mention: Mention) -> str | None:
        is_a_place = mention.type == PLACE and as_person[mention.name] >= as_place[mention.name]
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
    import pandas as pd  # imported late, so that the `tag` command starts sooner

    return pd.DataFrame(map(vars, rows), columns=[each.name for each in fields(kind)])
