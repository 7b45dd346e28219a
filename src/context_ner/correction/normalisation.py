"""Fixes the form of a corpus: its text encoding, its tagging scheme and its type names.

These fixes never add or remove an entity, and never change an entity's span.
"""

from dataclasses import dataclass, replace
from pathlib import Path

from context_ner.corpus.documents import Document
from context_ner.corpus.reading import read_corpus
from context_ner.corpus.sentences import split_sentences
from context_ner.correction.book import Book, tags_of
from context_ner.files.garbled import repair

GARBLED_TEXT, IO_TO_BIO, TYPE_NAMES = "garbled_text", "io_to_bio", "type_names"
FORM_RULES = (GARBLED_TEXT, IO_TO_BIO)


@dataclass(frozen=True)
class Form:
    """The settings that say which fixes to make.

    `rules` names the fixes to apply, from FORM_RULES. `types` maps old type names to new ones, as
    in {"PERSON": "PER"}.
    """

    rules: list[str]
    types: dict[str, str]


@dataclass(frozen=True)
class Change:
    """One change to a book, as a row of changes.csv.

    `token` is the index of the first token that the change covers.
    """

    book: str
    token: int
    rule: str
    mention: str
    old: str
    new: str
    question: str = ""


def read_books(corpus: Path, form: Form) -> tuple[list[Book], list[Change]]:
    fixed = [normalise_form(document, form) for document in read_corpus(corpus)]
    return [book for book, _ in fixed], [change for _, changes in fixed for change in changes]


def normalise_form(document: Document, form: Form) -> tuple[Book, list[Change]]:
    """Apply the fixes that `form` names, and return the book with a list of the changes.

    The possible fixes are to repair wrongly decoded text, to convert IO tags to BIO, and to rename
    types.
    """
    changes: list[Change] = []
    if GARBLED_TEXT in form.rules:
        document, changes = repair_text(document)
    book = Book(document)
    tags = list(book.tags)
    for entity in book.entities:
        steps = [(IO_TO_BIO, entity)] if IO_TO_BIO in form.rules else []
        if entity.type in form.types:
            # A renamed entity always starts with a B- tag. Otherwise two adjacent entities could
            # merge when their types are renamed to the same type.
            steps.append((TYPE_NAMES, replace(entity, type=form.types[entity.type])))
        for rule, fixed in steps:
            old, new = tags[entity.start : entity.end], tags_of(fixed)
            if old != new:
                mention = book.text(entity.start, entity.end)
                changes.append(
                    Change(book.name, entity.start, rule, mention, " ".join(old), " ".join(new))
                )
                tags[entity.start : entity.end] = new
    return book.with_tags(tags), changes


def repair_text(document: Document) -> tuple[Document, list[Change]]:
    tokens = (token for sentence in document.sentences for token in sentence.tokens)
    changes = [
        Change(document.name, index, GARBLED_TEXT, new, old, new)
        for index, old in enumerate(tokens)
        if (new := repair(old)) != old
    ]
    sentences = tuple(replace(s, tokens=tuple(map(repair, s.tokens))) for s in document.sentences)
    return replace(document, sentences=sentences), changes


def read_for_the_model(corpus: Path) -> list[Document]:
    """Return the documents as input for the NER model that helps to find annotation errors.

    Wrongly decoded text is always repaired here, whichever correction rules the user has chosen.
    The model therefore need not run again when the user chooses other rules.
    """
    return [split_sentences(repair_text(document)[0]) for document in read_corpus(corpus)]
