"""Carries a reference corpus's entities over to a text whose tokens differ a little."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from context_ner.corpus.tags import Entity
from context_ner.correction.book import Book


@dataclass(frozen=True)
class ReferenceEntities:
    """A reference corpus's entities for one book, mapped onto the text that is being corrected."""

    entities: frozenset[Entity]  # Their positions count the tokens of the text being corrected.
    # The types of the entities that could not be mapped. They count as missed.
    lost: tuple[str, ...]


def align(reference: Sequence[str], text: Sequence[str]) -> dict[int, int]:
    """Map each reference token that is kept or replaced one for one to its position in `text`."""
    positions: dict[int, int] = {}
    matcher = SequenceMatcher(None, reference, text, autojunk=False)
    for _, start, end, to_start, to_end in matcher.get_opcodes():
        if end - start == to_end - to_start:
            positions.update(zip(range(start, end), range(to_start, to_end), strict=True))
    return positions


def answer_for(book: Book, reference: Book) -> ReferenceEntities:
    """Return the entities of `reference` at their positions in `book`."""
    at = align(reference.words, book.words)
    entities, lost = set(), []
    for entity in reference.entities:
        if entity.start in at and entity.end - 1 in at:
            entities.add(Entity(at[entity.start], at[entity.end - 1] + 1, entity.type))
        else:
            lost.append(entity.type)
    return ReferenceEntities(frozenset(entities), tuple(lost))
