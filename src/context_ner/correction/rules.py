"""Defines the rules that flag likely annotation errors.

Each rule is a function that yields spans, and each span has the type that the rule proposes for it.
The type O proposes that the span is not an entity. `RULES` lists the rules, and docs/correction.md
describes them.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from context_ner.corpus.capitals import is_capitalised
from context_ner.corpus.tags import Entity
from context_ner.corpus.titles import is_title
from context_ner.correction.book import NOTHING, PERSON
from context_ner.correction.evidence import Evidence
from context_ner.correction.name_boundaries import whole_name
from context_ner.names.variants import Name

MODEL_TYPES = (PERSON, "LOC", "ORG")


@dataclass(frozen=True)
class Rule:
    find: Callable[[Evidence], Iterable[Entity]]
    # The probability that a proposal of this rule is correct, before the NER model's predictions
    # are taken into account.
    prior: float
    reason: str  # The reviewer's spreadsheet shows this text to explain a proposal.


def untagged_character(evidence: Evidence) -> Iterator[Entity]:
    return _mentions(evidence, dict.fromkeys(evidence.listed, PERSON))


def inconsistent_name(evidence: Evidence) -> Iterator[Entity]:
    return _mentions(evidence, _usual_types(evidence))


def inconsistent_type(evidence: Evidence) -> Iterator[Entity]:
    usual = _usual_types(evidence)
    for entity in evidence.book.entities:
        yield replace(entity, type=usual.get(_name_of(evidence, entity), entity.type))


def family_name(evidence: Evidence) -> Iterator[Entity]:
    tagged = (name for name, kind in _usual_types(evidence).items() if kind == PERSON)
    surnames = {name[-1] for name in [*evidence.listed, *tagged] if len(name) > 1}
    plurals = (f"{name}es" if name.endswith("s") else f"{name}s" for name in surnames)
    return _mentions(evidence, {(plural,): PERSON for plural in plurals})


def partial_name(evidence: Evidence) -> Iterator[Entity]:
    for person in _persons(evidence):
        if any(map(is_capitalised, _name_of(evidence, person))):
            yield whole_name(evidence, person)


def unlisted_person(evidence: Evidence) -> Iterator[Entity]:
    listed = {_folded(name) for name in evidence.listed}
    for person in _persons(evidence):
        name = _name_of(evidence, person)
        bare = tuple(word for word in name if not is_title(word))
        if listed and listed.isdisjoint([_folded(name), _folded(bare)]):
            yield replace(person, type=NOTHING)


def uncapitalised_person(evidence: Evidence) -> Iterator[Entity]:
    for person in _persons(evidence):
        # islower() is false for a writing system without capitals, such as Chinese. Names in such a
        # writing system are therefore not flagged.
        if " ".join(_name_of(evidence, person)).islower():
            yield replace(person, type=NOTHING)


def model_person(evidence: Evidence) -> Iterator[Entity]:
    persons = _model_spans(evidence, PERSON)
    return (whole_name(evidence, span) for span in persons if _is_free(evidence, span))


def model_place(evidence: Evidence) -> Iterator[Entity]:
    return (span for span in _model_spans(evidence, "LOC") if _is_untagged(evidence, span))


def model_group(evidence: Evidence) -> Iterator[Entity]:
    return (span for span in _model_spans(evidence, "ORG") if _is_untagged(evidence, span))


def model_disagreement(evidence: Evidence) -> Iterator[Entity]:
    for entity in evidence.book.entities:
        if entity.type in MODEL_TYPES and evidence.support(entity) is not None:
            options = [replace(entity, type=name) for name in (*MODEL_TYPES, NOTHING)]
            yield max(options, key=lambda option: evidence.support(option) or 0)


def untagged_capital(evidence: Evidence) -> Iterator[Entity]:
    telling = filter(evidence.is_telling_capital, evidence.capitals)
    for span in _runs(evidence, dict.fromkeys(telling, PERSON)):
        if _is_untagged(evidence, span):
            options = [replace(span, type=kind) for kind in MODEL_TYPES]
            likeliest = max(options, key=lambda option: evidence.support(option) or 0)
            yield whole_name(evidence, span) if likeliest.type == PERSON else likeliest


RULES = {
    "untagged_character": Rule(untagged_character, 0.9, "on the character list"),
    "inconsistent_name": Rule(inconsistent_name, 0.85, "tagged elsewhere in the book"),
    "inconsistent_type": Rule(inconsistent_type, 0.5, "usually has another type in the book"),
    "family_name": Rule(family_name, 0.9, "the plural of a character's surname"),
    "partial_name": Rule(partial_name, 0.9, "a title or a part of the name is left outside"),
    "unlisted_person": Rule(unlisted_person, 0.02, "not on the character list"),
    "uncapitalised_person": Rule(uncapitalised_person, 0.8, "has no capital"),
    "model_person": Rule(model_person, 0.45, "the model sees a person"),
    "model_place": Rule(model_place, 0.65, "the model sees a place"),
    "model_group": Rule(model_group, 0.25, "the model sees an organisation"),
    "model_disagreement": Rule(model_disagreement, 0.01, "the model disagrees"),
    "untagged_capital": Rule(untagged_capital, 0.3, "usually capitalised within a sentence"),
}


def _name_of(evidence: Evidence, span: Entity) -> Name:
    return evidence.book.words[span.start : span.end]


def _folded(name: Name) -> Name:
    return tuple(word.lower() for word in name)


def _persons(evidence: Evidence) -> list[Entity]:
    return [entity for entity in evidence.book.entities if entity.type == PERSON]


def _is_untagged(evidence: Evidence, span: Entity) -> bool:
    return evidence.book.entity_at.keys().isdisjoint(span.indices)


def _is_free(evidence: Evidence, span: Entity) -> bool:
    """Return whether the span has an untagged token, and overlaps no entity of another type.

    Tagging such a span either adds an entity or lengthens one.
    """
    touched = {evidence.book.entity_at.get(index) for index in span.indices}
    return None in touched and all(e is None or e.type == span.type for e in touched)


def _usual_types(evidence: Evidence) -> dict[Name, str]:
    """Return the type that each tagged name most often has in the book."""
    counts: dict[Name, Counter[str]] = defaultdict(Counter)
    for entity in evidence.book.entities:
        name = _name_of(evidence, entity)
        if any(
            evidence.may_be_name(i) and not is_title(evidence.book.words[i]) for i in entity.indices
        ):
            counts[name][entity.type] += 1
    return {name: types.most_common(1)[0][0] for name, types in counts.items()}


def _mentions(evidence: Evidence, types: Mapping[Name, str]) -> Iterator[Entity]:
    """Yield a span for each untagged or partly tagged occurrence of the names in `types`.

    `types` maps each name to the type to propose. Longer names are matched first. A name also
    matches when it is written all in capitals.
    """
    book, taken = evidence.book, set[int]()
    folded = {_folded(name): kind for name, kind in types.items()}
    words = _folded(book.words)
    first_words = {name[0] for name in folded}
    starts = [index for index, word in enumerate(words) if word in first_words]
    for length in sorted({len(name) for name in folded}, reverse=True):
        for start in starts:
            end = start + length
            if not (kind := folded.get(words[start:end])) or not book.is_unbroken(start, end):
                continue
            span = Entity(start, end, kind)
            if taken.isdisjoint(span.indices) and _looks_like_a_name(evidence, span, types):
                taken.update(span.indices)
                if _is_free(evidence, span):
                    yield whole_name(evidence, span) if kind == PERSON else span


def _looks_like_a_name(evidence: Evidence, span: Entity, known: Mapping[Name, str]) -> bool:
    name = _name_of(evidence, span)
    if len(name) == 1:
        return evidence.may_be_name(span.start) and not _names_a_place(evidence, span)
    return name in known or (is_capitalised(name[0]) and is_capitalised(name[-1]))


def _names_a_place(evidence: Evidence, span: Entity) -> bool:
    """Return whether a one-word span seems to be part of a place name, as in `Darcy Hall`."""
    whole = whole_name(evidence, span)
    return whole.indices == span.indices and any(
        evidence.book.is_unbroken(min(index, span.start), max(index + 1, span.end))
        and evidence.is_telling_capital(index)
        and (evidence.support(replace(span, type="LOC")) or 0) > 0.25
        for index in (span.start - 1, span.end)
    )


def _model_spans(evidence: Evidence, kind: str) -> Iterator[Entity]:
    """Yield each run of words that may be names, and whose likeliest type is `kind`.

    The likeliest type of a word is the one to which the NER model gives the highest probability.
    """
    best = {
        index: max(types, key=types.__getitem__)
        for index, types in evidence.pooled_types.items()
        if evidence.may_be_name(index)
    }
    return _runs(evidence, {index: kind for index in best if best[index] == kind})


def _runs(evidence: Evidence, types: Mapping[int, str]) -> Iterator[Entity]:
    """Yield a span for each run of neighbouring tokens that have the same type in `types`."""

    def joins_previous(index: int) -> bool:
        return index not in evidence.book.breaks and types.get(index) == types.get(index - 1)

    for start in sorted(types):
        if not joins_previous(start):
            end = start + 1
            while joins_previous(end):
                end += 1
            yield Entity(start, end, types[start])
