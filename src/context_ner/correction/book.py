"""A document as one run of tokens, which is how corrections address it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import accumulate, pairwise

from context_ner.corpus.documents import Document
from context_ner.corpus.tags import Entity, continues, find_entities
from context_ner.files.garbled import repair
from context_ner.names.variants import normalise

PERSON = "PER"
NOTHING = "O"  # as the type of a span: no entity there


def types_of(tags: Iterable[str]) -> tuple[str, ...]:
    return tuple(tag[2:] or NOTHING for tag in tags)


def tags_of(span: Entity) -> list[str]:
    if span.type == NOTHING:
        return [NOTHING] * (span.end - span.start)
    return [f"B-{span.type}"] + [f"I-{span.type}"] * (span.end - span.start - 1)


@dataclass(frozen=True)
class Book:
    document: Document

    @property
    def name(self) -> str:
        return self.document.name

    @cached_property
    def tokens(self) -> tuple[str, ...]:
        """Always repaired, so that flags and decisions hold whether or not the output is."""
        return tuple(repair(t) for sentence in self.document.sentences for t in sentence.tokens)

    @cached_property
    def words(self) -> tuple[str, ...]:
        return tuple(map(normalise, self.tokens))

    @cached_property
    def tags(self) -> tuple[str, ...]:
        return tuple(tag for sentence in self.document.sentences for tag in sentence.tags)

    @cached_property
    def breaks(self) -> set[int]:
        """Where the file's own sentences start, and where the last one ends."""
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
        """That of the first entity that the span touches."""
        return next((self.entity_at[n].type for n in span.indices if n in self.entity_at), NOTHING)

    def is_unbroken(self, start: int, end: int) -> bool:
        inside = start >= 0 and end <= len(self.tokens)
        return inside and self.breaks.isdisjoint(range(start + 1, end))

    def reach(self, tags: list[str], span: Entity) -> tuple[int, int]:
        """The span, widened over the entities that it touches."""
        start, end = span.start, span.end
        while self._joins_previous(tags, start):
            start -= 1
        while self._joins_previous(tags, end):
            end += 1
        return start, end

    def retag(self, tags: list[str], span: Entity) -> None:
        """Writes a span into `tags`. An entity that it touches goes whole."""
        start, end = self.reach(tags, span)
        tags[start:end] = [NOTHING] * (end - start)
        tags[span.start : span.end] = tags_of(span)
        # A neighbour that opens with I would otherwise become part of the new entity.
        if self._joins_previous(tags, end):
            tags[end] = f"B-{span.type}"

    def _joins_previous(self, tags: list[str], index: int) -> bool:
        return index not in self.breaks and continues(tags[index - 1], tags[index])

    def with_tags(self, tags: list[str]) -> "Book":
        bounds = zip(self.document.sentences, pairwise(sorted(self.breaks)), strict=True)
        sentences = tuple(replace(s, tags=tuple(tags[start:end])) for s, (start, end) in bounds)
        return Book(replace(self.document, sentences=sentences))
