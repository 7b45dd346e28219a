"""Widens each person span that a NER model found, so that the span covers the whole name.

For example, `Hale` becomes `Mr. Hale`. The corpus of the paper that this project reproduces also
includes titles in its person spans.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from context_ner.corpus.english import ABBREVIATED_TITLES
from context_ner.corpus.tags import Entity
from context_ner.corpus.titles import (
    JUNIOR,
    MARRIED,
    MISTER,
    NOBLEMEN,
    NOBLEWOMEN,
    PARTICLES,
    PERSONAL_TITLES,
    RANKS,
    SENIOR,
    is_title,
)

PERSON_TYPES = {"PER", "PERS", "PERSON", "CHR", "CHAR", "CHARACTER"}
OF_A_COUPLE = MISTER | MARRIED | RANKS | {"dr", "lord", "prof", "professor", "rev"}


class WholeName(NamedTuple):
    span: Entity
    found: Entity  # the model's own span within `span`, without titles
    # The indices of tokens that belong to the name but are outside `span`. In `Mr. and Mrs. Hale`,
    # the husband's span is only `Mr.`, and his shared token is `Hale`.
    shared: range = range(0)


def is_person(kind: str) -> bool:
    return kind.upper() in PERSON_TYPES


def whole_names(words: Sequence[str], entities: Sequence[Entity], person: str) -> list[WholeName]:
    """Return the entities of one sentence, with each person's span widened to the whole name.

    `person` is the entity type that the model uses for persons, such as PER.
    """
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
    return list(_with_couples(words, names, person))


def _with_couples(words: Sequence[str], names: list[WholeName], person: str) -> Iterator[WholeName]:
    """Yield the names, with `Mr. and Mrs. Hale` as two mentions that share a surname."""
    taken = {n for name in names if len(name.span.indices) > 1 for n in name.span.indices}
    for name in names:
        start, end = name.span.start, name.span.end
        if _opens_a_couple(words, start) and end == start + 1:
            continue  # In `Mr. and Mrs. Hale`, `Mr.` is yielded when the loop reaches `Mrs. Hale`.
        if _opens_a_couple(words, start) and start + 3 < end:
            taken.remove(start)
            start += 2
        surname = _without_titles(words, Entity(start, end, person))
        if (
            start > 1
            and start - 2 not in taken
            and _opens_a_couple(words, start - 2)
            and surname.start > start
        ):
            yield WholeName(Entity(start - 2, start - 1, person), name.found, surname.indices)
        yield name._replace(span=Entity(start, end, name.span.type))


def _opens_a_couple(words: Sequence[str], index: int) -> bool:
    """Tell whether a phrase such as `Mr. and Mrs.` starts at `index`."""
    first, link, second = [*words[index : index + 3], "-", "-"][:3]
    needs_a_name = is_title(first) and first.lower().removesuffix(".") in OF_A_COUPLE
    stands_alone = index > 0 and words[index - 1].lower() == "the"
    return needs_a_name and not stands_alone and link in ("and", "&") and is_title(second)


def _without_titles(words: Sequence[str], entity: Entity) -> Entity:
    start = next((n for n in entity.indices if not _is_of_a_title(words, n)), entity.start)
    return Entity(start, entity.end, entity.type)


def _is_of_a_title(words: Sequence[str], index: int) -> bool:
    """Tell whether a token is a title, or the full stop after an abbreviated title.

    Some corpora split `Mr.` into two tokens.
    """
    if words[index] == ".":
        return index > 0 and words[index - 1].title() in ABBREVIATED_TITLES
    return is_title(words[index])


def _start_of_titles(words: Sequence[str], start: int) -> int:
    while start > 0 and _is_of_a_title(words, start - 1):
        start -= 1
    return start


def _is_of_a_peerage(words: Sequence[str], start: int) -> bool:
    """Tell whether the word at `start` is the place name in a noble title, as in `Earl of Vell`."""
    is_after_a_title = start > 1 and words[start - 1] == "of" and is_title(words[start - 2])
    return is_after_a_title and words[start - 2].lower() in NOBLEMEN | NOBLEWOMEN


def _end_of_name(words: Sequence[str], end: int) -> int:
    """Return the end of a name, moved past any suffix.

    Examples of names with a suffix are `Henry VIII`, `Orla the Bold` and `Tam Reed, Sr.`.
    """
    first, second, third = [*words[end : end + 3], "", "", ""][:3]
    after_a_comma = second if first == "," else ""
    for count, last, after in ((1, first, second), (2, after_a_comma, third)):
        if last.removesuffix(".") in JUNIOR | SENIOR and not after.istitle():
            return end + count
    if len(first) > 1 and set(first) <= set("IVX"):
        return end + 1
    return end + 2 if first == "the" and second.istitle() and not third.istitle() else end


def _start_of_name(
    words: Sequence[str], start: int, earlier: Sequence[WholeName], person: str
) -> int:
    """Return the start of a name, moved back over a particle such as `de` and the name before it.

    Models often split one name at a particle, as in `Lady Catherine | de | Bourgh`.
    """
    if start > 0 and words[start - 1] in PARTICLES:
        start = _start_of_titles(words, start - 1)
    if earlier and earlier[-1].span.type == person and earlier[-1].span.end == start:
        return earlier[-1].span.start if words[start] in PARTICLES else start
    return start
