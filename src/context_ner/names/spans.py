"""Widens a model's persons to their whole names, with titles, as the paper's corpus has them."""

from collections.abc import Sequence
from typing import NamedTuple

from context_ner.corpus.english import ABBREVIATED_TITLES
from context_ner.corpus.tags import Entity
from context_ner.names.titles import (
    NOBLEMEN,
    NOBLEWOMEN,
    PARTICLES,
    PERSONAL_TITLES,
    is_title,
)

PERSON_TYPES = {"PER", "PERS", "PERSON", "CHR", "CHAR", "CHARACTER"}


class WholeName(NamedTuple):
    span: Entity
    found: Entity  # the model's own span within it, without titles


def is_person(kind: str) -> bool:
    return kind.upper() in PERSON_TYPES


def whole_names(words: Sequence[str], entities: Sequence[Entity], person: str) -> list[WholeName]:
    """The entities of one sentence. `person` is the model's type for persons."""
    names: list[WholeName] = []
    for entity in entities:
        if names and entity.end <= names[-1].span.end:
            continue
        found = _without_titles(words, entity)
        start = _start_of_titles(words, found.start)
        titles = {word.lower().removesuffix(".") for word in words[start : found.start]}
        if _is_of_a_peerage(words, start):
            start = _start_of_titles(words, start - 1)
        elif entity.type != person and titles.isdisjoint(PERSONAL_TITLES):
            names.append(WholeName(entity, entity))
            continue
        start = _start_of_name(words, min(start, entity.start), names, person)
        while names and names[-1].span.end > start:
            start = min(start, names.pop().span.start)
        names.append(WholeName(Entity(start, _end_of_name(words, entity.end), person), found))
    return names


def _without_titles(words: Sequence[str], entity: Entity) -> Entity:
    start = next((n for n in entity.indices if not _is_of_a_title(words, n)), entity.start)
    return Entity(start, entity.end, entity.type)


def _is_of_a_title(words: Sequence[str], index: int) -> bool:
    """Some corpora make a token of the full stop in `Mr.`."""
    if words[index] == ".":
        return index > 0 and words[index - 1].title() in ABBREVIATED_TITLES
    return is_title(words[index])


def _start_of_titles(words: Sequence[str], start: int) -> int:
    while start > 0 and _is_of_a_title(words, start - 1):
        start -= 1
    return start


def _is_of_a_peerage(words: Sequence[str], start: int) -> bool:
    """The place in `Earl of Vell` is part of his name."""
    is_after_a_title = start > 1 and words[start - 1] == "of" and is_title(words[start - 2])
    return is_after_a_title and words[start - 2].lower() in NOBLEMEN | NOBLEWOMEN


def _end_of_name(words: Sequence[str], end: int) -> int:
    """Takes in the rest of `Henry VIII` and `Orla the Bold`."""
    first, second, third = [*words[end : end + 3], "", "", ""][:3]
    if len(first) > 1 and set(first) <= set("IVX"):
        return end + 1
    return end + 2 if first == "the" and second.istitle() and not third.istitle() else end


def _start_of_name(
    words: Sequence[str], start: int, earlier: Sequence[WholeName], person: str
) -> int:
    """Models often cut a name at a particle, as in `Lady Catherine | de | Bourgh`."""
    if start > 0 and words[start - 1] in PARTICLES:
        start = _start_of_titles(words, start - 1)
    if earlier and earlier[-1].span.type == person and earlier[-1].span.end == start:
        return earlier[-1].span.start if words[start] in PARTICLES else start
    return start
