"""Turns a model's predictions for a book into mentions."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import regex

from context_ner.corpus.documents import Document, Sentence
from context_ner.corpus.tags import Entity, find_entities
from context_ner.names.roles import find_roles
from context_ner.names.spans import WholeName, is_person, whole_names
from context_ner.prediction.decoding import DecodedSentence
from context_ner.tagging.reading.books import BookText
from context_ner.tagging.reading.spelling import Words

_WRAP = regex.compile(r"\s*[\r\n]\s*")
_JOINS_THE_WORD_BEFORE = regex.compile(r" (?='s\b|[.,!?])|(?<=[-\p{Han}]) | (?=-)")


@dataclass(frozen=True)
class Mention:
    """One occurrence of a name in a book's text.

    Attributes:
        text: The name exactly as the book writes it, which is `book.text[start:end]`.
        type: The entity type, such as "PER" or "LOC".
        start: The offset in the book's text at which the mention starts.
        end: The offset just after the end of the mention.
        sentence: The number of the mention's sentence, counted from 0 through the whole book.
        confidence: The lowest probability that the model gives to the entity type at any word of
            the mention. Titles such as "Mr." are ignored. The value can rank mentions, but it has
            not been calibrated.
        character: The name of the person in the story whom the mention refers to, or None.
        chapter: The number of the mention's chapter, counted from 1. Text before chapter 1 counts
            as chapter 0.
        name: The name with its typography normalised. For example, line breaks and marks for
            italics are removed, and "MR. HALE" becomes "Mr. Hale".

    Example:
        >>> places = [mention.text for mention in book.mentions if mention.type == "LOC"]
    """

    text: str
    type: str
    start: int
    end: int
    sentence: int
    confidence: float
    character: str | None
    chapter: int
    name: str


@dataclass(frozen=True)
class Found:
    """An entity whose position is given as a sentence number and token indices.

    It later becomes a `Mention`, whose position is given as offsets in the book's text.
    """

    sentence: int
    span: Entity
    confidence: float
    name: str
    is_a_role: bool


def find_entities_in(
    text: Sequence[Words], decoded: Sequence[DecodedSentence], titles: bool
) -> Iterator[Found]:
    """Find the entities of one document.

    If `titles` is true, the span of each person is widened to the whole name, so `Hale` may become
    `Mr. Hale`. Roles are then added as persons too. A role is a capitalised common noun that names
    a character, such as `Count` in `the Count`.
    """
    labels = decoded[0].labels if decoded else ()
    person = next((label[2:] for label in labels if is_person(label[2:])), None) if titles else None
    roles = find_roles(text) if person else {}
    for number, sentence in enumerate(decoded):
        entities, own_roles = find_entities(sentence.tags), roles.get(number, [])
        names = [WholeName(entity, entity) for entity in entities]
        if person and (entities or own_roles):
            names = whole_names(text[number], _with_roles(entities, own_roles, person), person)
        for span, own, shared in names:
            name = name_of([text[number][n] for n in (*span.indices, *shared)])
            confidence = sentence.confidence(own.indices, [span.type, own.type])
            yield Found(number, span, confidence, name, span.indices in own_roles)


def _with_roles(entities: Sequence[Entity], roles: Sequence[range], person: str) -> list[Entity]:
    """Return the entities, with each role added as a person.

    A role is a noun such as `Count` in `the Count`. It replaces any entity that lies within that
    phrase. The role is not added if it overlaps an entity that extends beyond the phrase.
    """
    kept = list(entities)
    for role in roles:
        met = [each for each in kept if each.start < role.stop and role.start < each.end]
        if all(role.start - 1 <= each.start and each.end <= role.stop for each in met):
            kept = [each for each in kept if each not in met]
            kept.append(Entity(role.start, role.stop, person))
    return sorted(kept, key=lambda entity: entity.start)


def mention_at(
    book: BookText, start: int, end: int, kind: str, confidence: float, name: str
) -> Mention:
    """Return the mention between two offsets of the text, with `character` set to None."""
    sentence = bisect_right(book.sentences, start, key=lambda spans: spans[0][0]) - 1
    chapter = bisect_right(book.chapters, start, key=lambda chapter: chapter.start)
    return Mention(
        book.text[start:end], kind, start, end, sentence, confidence, None, chapter, name
    )


def name_of(words: Sequence[str]) -> str:
    """Join tokens into a name.

    No space is put before `'s`, before punctuation, or on either side of a hyphen.
    """
    return _JOINS_THE_WORD_BEFORE.sub("", " ".join(words))


def tagged_documents(book: BookText, mentions: Sequence[Mention]) -> list[Document]:
    """Return the book as documents of tokens in their original spelling, with IOB2 tags."""
    starting_at = {mention.start: mention for mention in mentions}
    current = None
    documents = []
    for sentences in book.documents:
        tagged = []
        for spans in sentences:
            tags = []
            for start, _ in spans:
                current = starting_at.get(start, current)
                if current and start < current.end:
                    tags.append(f"{'B' if start == current.start else 'I'}-{current.type}")
                else:
                    tags.append("O")
            tokens = tuple(t if t.isprintable() else _WRAP.sub("", t) for t in book.tokens(spans))
            tagged.append(Sentence(tokens, tuple(tags)))
        documents.append(Document("book", tuple(tagged)))
    return documents
