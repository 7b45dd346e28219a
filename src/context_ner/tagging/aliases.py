"""The aliases file, in which the user has the last word on who is who."""

import logging
from collections import Counter
from collections.abc import Collection, Container, Mapping, Sequence
from pathlib import Path

import regex

from context_ner.corpus.sentences import normalise_typography
from context_ner.errors import UserError
from context_ner.files.spreadsheets import read_spreadsheet, unguard, write_spreadsheet
from context_ner.names.spans import is_person
from context_ner.tagging.mentions import Mention

log = logging.getLogger(__name__)

NOT_IN_XML = regex.compile(r"[\p{Cc}\ufffe\uffff]")


def write_aliases(path: Path, mentions: Sequence[Mention]) -> None:
    """By character, from the most often named. Persons that are in no character come last."""
    listed = [mention for mention in mentions if mention.character or is_person(mention.type)]
    counts = Counter(mention.name for mention in listed)
    character_of = {mention.name: mention.character for mention in listed if mention.character}
    sizes = Counter(mention.character for mention in listed if mention.character)
    rows = [(alias, character_of.get(alias, ""), count) for alias, count in counts.most_common()]
    rows.sort(key=lambda row: (-sizes[row[1]], row[1]))
    write_spreadsheet(path, "alias,character,mentions", rows)


def read_aliases(path: Path, names: Container[str], drafted: Mapping[str, str]) -> dict[str, str]:
    """The character of each name. A name that the file does not list keeps its drafted one."""

    def is_a_row(cells: Collection[str]) -> bool:
        return (
            any(normalise_typography(unguard(cell)) in names for cell in cells)
            and len(list(filter(None, cells))) > 1
        )

    chosen: dict[str, tuple[str, str]] = {}
    for where, row in read_spreadsheet(path, ("alias", "character"), is_a_row):
        alias, character = (unguard(row.get(column, "")) for column in ("alias", "character"))
        alias = normalise_typography(alias)
        if NOT_IN_XML.search(character):
            raise UserError(f"{where}: the character's name holds a control character.")
        if alias in names:
            first, earlier = chosen.setdefault(alias, (where, character))
            if earlier != character:
                raise UserError(f"{first} and {where} give {alias!r} two characters. Keep one.")
        elif alias or character:
            log.warning(f"Warning: {where}: no name {alias!r} was found in the book.")
    if unlisted := [name for name in drafted if name not in chosen]:
        log.warning(
            f"Warning: {path} lacks {len(unlisted)} of the names, such as {unlisted[0]!r}. They "
            "keep their drafted characters. To drop a name, empty its `character` cell."
        )
    characters = {**drafted, **{alias: character for alias, (_, character) in chosen.items()}}
    return {alias: character for alias, character in characters.items() if character}
