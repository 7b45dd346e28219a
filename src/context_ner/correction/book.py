"""Presents a document as one sequence of tokens, so that one index locates any token."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise

from context_ner.corpus.documents import Document
from context_ner.corpus.tags import Entity, continues, find_entities
from context_ner.files.garbled import repair
from context_ner.names.variants import normalise

PERSON = "PER"
NOTHING = "O"  # As the type of a span, this means that the span is not an entity.


def types_of(tags: Iterable[str]) -> tuple[str, ...]:
    return tuple(tag[2:] or NOTHING for tag in tags)


def tags_of(span: Entity) -> list[str]:
    if span.type == NOTHING:
        return [NOTHING] * (span.end - span.start)
    return [f"B-{span.type}"] + [f"I-{span.type}"] * (span.end - span.start - 1)


@dataclass(frozen=True)
class Book:
    """A document in which token indices count from the document's start, not the sentence's."""

    document: Document

    @property
    def name(self) -> str:
        return self.document.name

    @cached_property
    def tokens(self) -> tuple[str, ...]:
        """Return the tokens, with wrongly decoded text repaired, as in `dâ€™Artagnan`.

        The user chooses whether the corrected corpus gets this repair. These tokens always get it,
        so that the user's choice affects neither the errors that are found nor the reviewer's saved
        decisions.
        """
        return tuple(repair(t) for sentence in self.document.sentences for t in sentence.tokens)

    @cached_property
    def words(self) -> tuple[str, ...]:
        """Return the tokens in the form that is used to compare names.

        That form has uniform apostrophes and accents, and no final full stop: `Mr.` becomes `Mr`.
        """
        return tuple(map(normalise, self.tokens))

    @cached_property
    def tags(self) -> tuple[str, ...]:
        return tuple(tag for sentence in self.document.sentences for tag in sentence.tags)

    @cached_property
    def breaks(self) -> set[int]:
        """Return the index at which each sentence starts, and also the total number of tokens.

        The sentences are those of the corpus file.
        """
        return {0, *accumulate(len(sentence.tokens) for sentence in self.document.sentences)}

    @cached_property
    def entities(self) -> list[Entity]:
        return [
            Entity(start + entity.start, start + entity.end, entity.type)
            for start, end in pairwise(sorted(self.breaks))
            for entity in find_entities(self.tags[start:end])
        ]

    @cached_property
    def entity_at(self) -> dict[int, Entity]:
        return {index: entity for entity in self.entities for index in entity.indices}

    def text(self, start: int, end: int) -> str:
        return " ".join(self.tokens[max(0, start) : end])

    def type_at(self, span: Entity) -> str:
        """Return the type of the first entity that the span overlaps, or O if there is none."""
        return next((self.entity_at[n].type for n in span.indices if n in self.entity_at), NOTHING)

    def is_unbroken(self, start: int, end: int) -> bool:
        """Return whether the tokens from `start` to `end` lie within one sentence."""
        inside = start >= 0 and end <= len(self.tokens)
        return inside and self.breaks.isdisjoint(range(start + 1, end))

    def reach(self, tags: list[str], span: Entity) -> tuple[int, int]:
        """Return the start and end of the span, widened to cover the entities that it overlaps."""
        start, end = span.start, span.end
        while self._joins_previous(tags, start):
            start -= 1
        while self._joins_previous(tags, end):
            end += 1
        return start, end

    def retag(self, tags: list[str], span: Entity) -> None:
        """Write a span into `tags`. Any entity that the span overlaps is removed as a whole."""
        start, end = self.reach(tags, span)
        tags[start:end] = [NOTHING] * (end - start)
        tags[span.start : span.end] = tags_of(span)
        # If the next entity has the same type and starts with an I- tag, it needs a B- tag. It
        # would otherwise merge with the new entity.
        if self._joins_previous(tags, end):
            tags[end] = f"B-{span.type}"

    def _joins_previous(self, tags: list[str], index: int) -> bool:
        return index not in self.breaks and continues(tags[index - 1], tags[index])

    def with_tags(self, tags: list[str]) -> "Book":
        bounds = zip(self.document.sentences, pairwise(sorted(self.breaks)), strict=True)
        sentences = tuple(replace(s, tags=tuple(tags[start:end])) for s, (start, end) in bounds)
        return Book(replace(self.document, sentences=sentences))
