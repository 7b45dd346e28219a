"""The tables that a reviewer opens in a spreadsheet: the review sheet, the change log, counts."""

from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from context_ner.corpus.tags import Entity
from context_ner.correction.anchors import Places
from context_ner.correction.book import Book, tags_of
from context_ner.correction.decisions import SHEET_FORMAT
from context_ner.correction.normalisation import Change
from context_ner.correction.questions import Question, most_useful_first
from context_ner.correction.rules import RULES
from context_ner.files.spreadsheets import write_spreadsheet

CONTEXT_WORDS = 8
MOST_CONTEXTS = 3
MOST_PLACES = 1000  # a cell holds 32,767 characters; the id settles any further mentions
SHEET_COLUMNS = (
    "id,book,mention,current,proposed,decision,context,"
    "mentions,status,confidence,reason,rules,places"
)


def write_sheet(path: Path, questions: Iterable[Question], books: Sequence[Book]) -> None:
    places, by_name = Places(books), {book.name: book for book in books}
    rows = (_row(q, by_name[q.book], places) for q in most_useful_first(questions))
    write_spreadsheet(path, SHEET_COLUMNS, rows)


def write_change_log(path: Path, changes: Iterable[Change]) -> None:
    in_order = sorted(changes, key=lambda change: (change.book, change.token))
    rows = ((c.book, c.token, c.rule, c.mention, c.old, c.new, c.question) for c in in_order)
    write_spreadsheet(path, "book,token,rule,mention,old,new,id", rows)


def write_counts(path: Path, changes: Iterable[Change], questions: Iterable[Question]) -> None:
    changed = Counter(change.rule for change in changes)
    waiting = Counter(q.rules[0] for q in questions for _ in range(q.waiting))
    rows = ((rule, changed[rule], waiting[rule]) for rule in sorted(changed | waiting))
    write_spreadsheet(path, "rule,changed,waiting", rows)


def _row(question: Question, book: Book, places: Places) -> list[object]:
    spans, first = question.spans, question.spans[0]
    shown = spans[:: -(-len(spans) // MOST_CONTEXTS)]
    return [
        question.id,
        book.name,
        book.text(first.start, first.end),
        " ".join(book.tags[first.start : first.end]),
        " ".join(tags_of(first)),
        "",
        " ‖ ".join(_in_context(book, span) for span in shown),
        len(spans),
        ("partly applied" if question.waiting else "applied") if question.applied else "waiting",
        question.confidence,
        "; ".join(RULES[rule].reason for rule in question.rules),
        " ".join(question.rules),
        " ".join([SHEET_FORMAT, *(places.name(book.name, span) for span in spans[:MOST_PLACES])]),
    ]


def _in_context(book: Book, span: Entity) -> str:
    before = book.text(span.start - CONTEXT_WORDS, span.start)
    after = book.text(span.end, span.end + CONTEXT_WORDS)
    return f"{before} [{book.text(span.start, span.end)}] {after}".strip()
