"""Maps the entities of a reference corpus onto the corpus that is being corrected.

The reference corpus is another version of the same text, whose tags are taken to be correct. The
tokens of the two versions may differ a little, so they are aligned with a diff.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher

from context_ner.corpus.tags import Entity
from context_ner.correction.book import Book


@dataclass(frozen=True)
class ReferenceEntities:
    """A reference corpus's entities for one book, mapped onto the text that is being corrected."""

    # The start and end of each entity are token indices in the text that is being corrected.
    entities: frozenset[Entity]
    # The type of each reference entity that could not be mapped. Scoring counts these entities as
    # false negatives.
    lost: tuple[str, ...]


def align(reference: Sequence[str], text: Sequence[str]) -> dict[int, int]:
    """Map token indices in `reference` to the matching token indices in `text`.

    A token is mapped if the diff finds it unchanged. It is also mapped if it lies in a run of
    tokens that `text` replaces with a run of the same length.
    """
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
