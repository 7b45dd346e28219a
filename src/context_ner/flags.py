"""The paper's three rules for finding faults in person annotations."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from context_ner.characters import Name, is_capitalised, normalise
from context_ner.documents import Document, Sentence
from context_ner.storage import Format
from context_ner.tags import find_entities

PERSON = "PER"

Span = tuple[int, int]


@dataclass(frozen=True)
class Flag:
    rule: str
    document: str
    sentence: int  # among the blocks of the file, before any splitting by rule
    start: int
    end: int
    proposed: str  # an entity type, or O


@dataclass(frozen=True)
class Rule:
    find: Callable[[Sentence, set[Name]], Iterator[Span]]
    proposed: str


def untagged_characters(sentence: Sentence, names: set[Name]) -> Iterator[Span]:
    words = tuple(map(normalise, sentence.tokens))
    taken = [tag != "O" for tag in sentence.tags]
    for length in sorted({len(name) for name in names}, reverse=True):
        for start in range(len(words) - length + 1):
            end = start + length
            if words[start:end] in names and not any(taken[start:end]):
                taken[start:end] = [True] * length
                yield start, end


def unlisted_persons(sentence: Sentence, names: set[Name]) -> Iterator[Span]:
    for start, end in _persons(sentence):
        if names and tuple(map(normalise, sentence.tokens[start:end])) not in names:
            yield start, end


def uncapitalised_persons(sentence: Sentence, _names: set[Name]) -> Iterator[Span]:
    for start, end in _persons(sentence):
        if not any(map(is_capitalised, sentence.tokens[start:end])):
            yield start, end


def _persons(sentence: Sentence) -> list[Span]:
    return [(e.start, e.end) for e in find_entities(sentence.tags) if e.type == PERSON]


RULES = {
    "untagged_character": Rule(untagged_characters, proposed=PERSON),
    "unlisted_person": Rule(unlisted_persons, proposed="O"),
    "uncapitalised_person": Rule(uncapitalised_persons, proposed="O"),
}

FLAGS = Format("flags", 1, list[Flag])


def find_flags(document: Document, names: set[Name]) -> list[Flag]:
    return [
        Flag(rule_name, document.name, index, start, end, rule.proposed)
        for index, sentence in enumerate(document.sentences)
        for rule_name, rule in RULES.items()
        for start, end in sorted(rule.find(sentence, names))
    ]
