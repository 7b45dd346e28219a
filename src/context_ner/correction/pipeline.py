"""Corrects a whole corpus.

The inputs are the corpus's files, the changes that the correction rules propose, and the reviewer's
decisions about those proposals. The code calls each proposal a *question*.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from context_ner.correction.applying_edits import settle
from context_ner.correction.book import Book
from context_ner.correction.decisions import Decision
from context_ner.correction.normalisation import Change, Form, read_books
from context_ner.correction.questions import QUESTIONS, Question
from context_ner.correction.ranking import rank
from context_ner.correction.reviewer_edits import Ruling, interpret, known_types
from context_ner.errors import UserError


@dataclass(frozen=True)
class CorrectedCorpus:
    before: list[Book]  # The books after `normalise_form`, but before any other correction.
    after: list[Book]
    changes: list[Change]
    open_questions: list[Question]
    asked: list[Question]
    rulings: list[Ruling]
    types: set[str]  # The entity types that a decision may name.


def correct(
    corpus: Path, form: Form, questions: Path | None, decisions: Sequence[Decision]
) -> CorrectedCorpus:
    books, changes = read_books(corpus, form)
    asked = QUESTIONS.read(questions) if questions else []
    rulings = interpret(decisions, books, asked, form.types)
    settled = [settle(book, asked, rulings) for book in books]
    return CorrectedCorpus(
        books,
        [each.book for each in settled],
        changes + [change for each in settled for change in each.changes],
        [question for each in settled for question in each.open_questions],
        asked,
        rulings,
        known_types(books, form.types),
    )


def ranked_questions(corpus: CorrectedCorpus, focus: Collection[str]) -> list[Question]:
    """Return the undecided questions, sorted by how many errors an answer is expected to fix.

    If `focus` names entity types, only the errors that involve those types count.
    """
    if unknown := set(focus) - corpus.types:
        known = ", ".join(sorted(corpus.types))
        raise UserError(f"correction.focus: {min(unknown)} should be one of {known}.")
    return rank(corpus.open_questions, corpus.before, focus, corpus.asked, corpus.rulings)
