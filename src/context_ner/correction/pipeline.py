"""The whole correction of a corpus, from its files."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from context_ner.correction.book import Book
from context_ner.correction.decisions import read_decisions
from context_ner.correction.normalisation import Change, Form, read_books
from context_ner.correction.questions import QUESTIONS, Question
from context_ner.correction.rulings import interpret
from context_ner.correction.settling import settle


@dataclass(frozen=True)
class CorrectedCorpus:
    before: list[Book]  # with their form fixed
    after: list[Book]
    changes: list[Change]
    open_questions: list[Question]


def correct(
    corpus: Path, form: Form, questions: Path | None, sheets: Sequence[Path]
) -> CorrectedCorpus:
    books, changes = read_books(corpus, form)
    asked = QUESTIONS.read(questions) if questions else []
    rulings = interpret(read_decisions(sheets), books, asked, form.types)
    settled = [settle(book, asked, rulings) for book in books]
    return CorrectedCorpus(
        books,
        [each.book for each in settled],
        changes + [change for each in settled for change in each.changes],
        [question for each in settled for question in each.open_questions],
    )
