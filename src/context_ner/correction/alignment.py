"""Carries a reference corpus's entities over to a text whose tokens differ a little."""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from context_ner.corpus.tags import Entity
from context_ner.correction.book import Book


@dataclass(frozen=True)
class ReferenceEntities:
    entities: frozenset[Entity]  # in the positions of the text under correction
    lost: tuple[str, ...]  # the types of those that have no place in it; they count as missed


def align(reference: Sequence[str], text: Sequence[str]) -> dict[int, int]:
    """The position in `text` of each reference token that is kept or replaced one for one."""
    positions: dict[int, int] = {}
    for _, start, end, to_start, to_end in SequenceMatcher(
        None, reference, text, False
    ).get_opcodes():
        if end - start == to_end - to_start:
            positions.update(zip(range(start, end), range(to_start, to_end), strict=True))
    return positions


def answer_for(book: Book, reference: Book) -> ReferenceEntities:
    at = align(reference.words, book.words)
    entities, lost = set(), []
    for entity in reference.entities:
        if entity.start in at and entity.end - 1 in at:
            entities.add(Entity(at[entity.start], at[entity.end - 1] + 1, entity.type))
        else:
            lost.append(entity.type)
    return ReferenceEntities(frozenset(entities), tuple(lost))
