"""Reads and writes the aliases file, which says which character each name refers to.

A character is a person in the story, and an alias is one of that person's names. Rules first group
the names into characters. The user then corrects the grouping by editing this CSV file.
"""

import logging
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import regex

from context_ner.errors import UserError
from context_ner.files.spreadsheets import Row, read_spreadsheet, unguard, write_spreadsheet
from context_ner.names.spans import is_person
from context_ner.tagging.mentions import Mention
from context_ner.tagging.reading.spelling import plain_characters

log = logging.getLogger(__name__)

NOT_IN_XML = regex.compile(r"[\p{Cc}\ufffe\uffff]")
LIMITS = ("first_chapter", "last_chapter")


class AliasRow(NamedTuple):
    """One row of the aliases file.

    `where` gives the file's path and the row's line number, for use in messages.
    """

    where: str
    alias: str
    character: str
    # These are the chapters to which the row applies. If this is None, the row applies to every
    # chapter that no other row for the same alias covers.
    chapters: range | None


@dataclass(frozen=True)
class Aliases:
    """The character that each name refers to, with any exceptions for particular chapters."""

    characters: Mapping[str, str]
    in_chapter: Mapping[tuple[str, int], str] = field(default_factory=dict)

    def character_of(self, mention: Mention) -> str | None:
        usual = self.characters.get(mention.name)
        return self.in_chapter.get((mention.name, mention.chapter), usual) or None


def write_aliases(path: Path, mentions: Sequence[Mention]) -> None:
    """Write a row for each name, grouped by character, with the most mentioned character first.

    A name that is tagged as a person may belong to no character. Such names come last.
    """
    listed = [mention for mention in mentions if mention.character or is_person(mention.type)]
    counts = Counter(mention.name for mention in listed)
    character_of = {mention.name: mention.character for mention in listed if mention.character}
    sizes = Counter(mention.character for mention in listed if mention.character)
    rows = [(name, character_of.get(name, ""), n, "", "") for name, n in counts.most_common()]
    rows.sort(key=lambda row: (-sizes[row[1]], row[1]))
    write_spreadsheet(path, ",".join(["alias,character,mentions", *LIMITS]), rows)


def read_rows(path: Path, names: Collection[str], text: str, chapters: int) -> Iterator[AliasRow]:
    """Yield the rows of an aliases file.

    Two spellings count as the same if they differ only in how an accent or an apostrophe is
    written.

    A line above the header may be a title, or a data row that the user's sorting moved there. To
    tell the two apart, this function looks for the line's cells in `names` and `text`, which are
    the names found in the book and the book's text.

    `chapters` is the number of chapters in the book.
    """

    def is_a_row(cells: Collection[str]) -> bool:
        filled = [unguard(cell) for cell in cells if cell]
        return len(filled) > 1 and any(plain_characters(c) in names or c in text for c in filled)

    spellings: dict[str, str] = {}
    for where, row in read_spreadsheet(path, ("alias", "character"), is_a_row):
        alias, character = (unguard(row.get(column, "")) for column in ("alias", "character"))
        if NOT_IN_XML.search(character):
            raise UserError(
                f"{where}: the name in the column `character` holds an invisible control "
                "character. Type that name again."
            )
        character = spellings.setdefault(plain_characters(character), character)
        if alias or character:
            yield AliasRow(where, plain_characters(alias), character, _limits(where, row, chapters))


def _limits(where: str, row: Row, chapters: int) -> range | None:
    """Return the chapters that a row is limited to, or None if the row gives no limits."""
    first, last = (row.get(column, "") for column in LIMITS)
    for column, value in zip(LIMITS, (first, last), strict=True):
        if value and not (value.isdecimal() and len(value) < 9 and int(value) <= chapters):
            raise UserError(
                f"{where}: {column} is {value!r}. Give one number, from 0 to {chapters}."
            )
    if not (limits := range(int(first or 0), int(last or chapters) + 1)):
        raise UserError(f"{where}: first_chapter is after last_chapter. Swap or correct them.")
    return limits if first or last else None


def apply_rows(
    path: Path, rows: Sequence[AliasRow], mentions: Sequence[Mention], drafted: Mapping[str, str]
) -> Aliases:
    """Return each name's character after the user's rows are applied.

    `drafted` maps each name to the character that the rules chose for it. A name keeps that
    character if the file does not list the name.
    """
    chapters_of = defaultdict(set)
    for mention in mentions:
        chapters_of[mention.name].add(mention.chapter)
    chosen: dict[tuple[str, int | None], AliasRow] = {}
    for row in rows:
        if not any(row.chapters is None or n in row.chapters for n in chapters_of[row.alias]):
            place = "those chapters" if chapters_of[row.alias] else "the book"
            log.warning(
                f"Warning: {row.where}: no name {row.alias!r} was found in {place}. "
                "Correct the row, or delete it."
            )
        for chapter in row.chapters or [None]:
            if (other := chosen.setdefault((row.alias, chapter), row)).character != row.character:
                place = "" if chapter is None else f" in chapter {chapter}"
                raise UserError(
                    f"{other.where} and {row.where} give {row.alias!r} two characters{place}. "
                    "Keep one, or give each its own first_chapter and last_chapter."
                )
    listed = {row.alias for row in rows}
    if unlisted := [name for name in drafted if name not in listed]:
        log.warning(
            f"Warning: {path} lacks {len(unlisted)} of the names, such as {unlisted[0]!r}. They "
            "keep the characters that `tag` chose. To drop a name, empty its `character` cell."
        )
    usual = {alias: row.character for (alias, n), row in chosen.items() if n is None}
    limited = {(alias, n): row.character for (alias, n), row in chosen.items() if n is not None}
    return Aliases({**drafted, **usual}, limited)
