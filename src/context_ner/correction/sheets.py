"""Writes the CSV tables that the reviewer of a corpus opens.

- The review sheet (sheet.csv) has a row for each question. A question proposes one change of tags
  for a group of identical mentions.
- The change log (changes.csv) lists every change that was made to the corpus.
- The counts (counts.csv) say how many mentions each correction rule changed.
"""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from pathlib import Path

from context_ner.correction.anchors import Places, passage_of
from context_ner.correction.book import Book, tags_of
from context_ner.correction.decisions import SHEET_FORMAT
from context_ner.correction.normalisation import Change
from context_ner.correction.questions import Question
from context_ner.correction.rules import RULES
from context_ner.files.spreadsheets import write_spreadsheet

MOST_CONTEXTS = 3
# The column `places` has codes that locate a row's mentions. It lists at most this many mentions,
# because a spreadsheet cell holds only 32,767 characters. When the row is read back, any further
# mentions are found through the question's id.
MOST_PLACES = 1000
SHEET_COLUMNS = (
    "id,book,mention,current,proposed,decision,context,"
    "mentions,status,confidence,reason,rules,places"
)


def write_sheet(path: Path, questions: Iterable[Question], books: Sequence[Book]) -> None:
    places, by_name = Places(books), {book.name: book for book in books}
    rows = (sheet_row(question, by_name[question.book], places) for question in questions)
    write_spreadsheet(path, SHEET_COLUMNS, (list(row.values()) for row in rows))


def write_change_log(path: Path, changes: Iterable[Change]) -> None:
    in_order = sorted(changes, key=lambda change: (change.book, change.token))
    rows = ((c.book, c.token, c.rule, c.mention, c.old, c.new, c.question) for c in in_order)
    write_spreadsheet(path, "book,token,rule,mention,old,new,id", rows)


def write_counts(path: Path, changes: Iterable[Change], questions: Iterable[Question]) -> None:
    """Write how many mentions each rule changed, and how many wait for a decision."""
    changed = Counter(change.rule for change in changes)
    waiting = Counter(q.rules[0] for q in questions for _ in range(q.waiting))
    rows = ((rule, changed[rule], waiting[rule]) for rule in sorted(changed | waiting))
    write_spreadsheet(path, "rule,changed,waiting", rows)


def sheet_row(question: Question, book: Book, places: Places) -> dict[str, str | float]:
    """Return the cells of a question's row in a review sheet, by column name."""
    spans, first = question.spans, question.spans[0]
    if not question.applied:
        status = "waiting"
    elif question.waiting:
        status = "partly applied"
    else:
        status = "applied"
    cells: list[str | float] = [
        question.id,
        book.name,
        book.text(first.start, first.end),
        " ".join(book.tags[first.start : first.end]),
        " ".join(tags_of(first)),
        "",
        " ‖ ".join("{} [{}] {}".format(*passage).strip() for passage in passages(question, book)),
        len(spans),
        status,
        question.confidence,
        "; ".join(RULES[rule].reason for rule in question.rules),
        " ".join(question.rules),
        " ".join([SHEET_FORMAT, *(places.name(book.name, span) for span in spans[:MOST_PLACES])]),
    ]
    return dict(zip(SHEET_COLUMNS.split(","), cells, strict=True))


def passages(question: Question, book: Book) -> list[tuple[str, str, str]]:
    """Return the text around a few of a question's mentions, evenly spaced through the list.

    Each passage consists of the words before the mention, the mention, and the words after it.
    """
    step = math.ceil(len(question.spans) / MOST_CONTEXTS)
    return [passage_of(book, span.start, span.end) for span in question.spans[::step]]
