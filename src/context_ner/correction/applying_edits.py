"""Changes a book's tags as the automatic correction rules and the reviewer ask.

A *question* proposes one change for a group of identical mentions. If an automatic rule proposed
the change, the change is made without waiting for the reviewer. A *ruling* is the reviewer's
decision about one mention.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from context_ner.corpus.tags import Entity
from context_ner.correction.book import Book
from context_ner.correction.normalisation import Change
from context_ner.correction.questions import Question
from context_ner.correction.reviewer_edits import Ruling

REVIEW = "review"


@dataclass(frozen=True)
class Settled:
    """A corrected book, with the changes that were made and the questions that remain open."""

    book: Book
    changes: list[Change]
    open_questions: list[Question]


def settle(book: Book, questions: Iterable[Question], rulings: Iterable[Ruling]) -> Settled:
    """Apply the automatic changes to a book, and then apply the reviewer's rulings.

    An automatic change is skipped if the reviewer has already decided about that mention.
    """
    rulings = [ruling for ruling in rulings if ruling.book == book.name]
    still_open = _open_questions([q for q in questions if q.book == book.name], rulings)
    edits = [(span, q.rules[0], q.id) for q in still_open for span in q.applied]
    for ruling in rulings:
        if ruling.answer:
            edits.append((ruling.answer, REVIEW, ruling.question))
    tags, changes = list(book.tags), []
    for span, rule, question in edits:
        if change := _edit(book, tags, span, rule):
            changes.append(replace(change, question=question))
    return Settled(book.with_tags(tags), changes, still_open)


def _open_questions(questions: list[Question], rulings: list[Ruling]) -> list[Question]:
    """Return the questions without the mentions that the reviewer has already decided.

    A mention counts as decided even if it only overlaps a decided span. So the reviewer is not
    asked again when a change to the rules makes them propose a slightly different span. A
    rejection, however, covers only proposals of the type that was rejected.
    """
    decided = {i for v in rulings if v.answer for i in (*v.asked.indices, *v.answer.indices)}
    rejected = {(i, v.asked.type) for v in rulings if not v.answer for i in v.asked.indices}

    def is_open(span: Entity) -> bool:
        return not any(i in decided or (i, span.type) in rejected for i in span.indices)

    narrowed = (
        replace(q, spans=tuple(filter(is_open, q.spans)), applied=tuple(filter(is_open, q.applied)))
        for q in questions
    )
    return [question for question in narrowed if question.spans]


def _edit(book: Book, tags: list[str], span: Entity, rule: str) -> Change | None:
    """Tag a span in `tags`, and return a record of the change, or None if no tag changed."""
    start, end = book.reach(tags, span)
    old = tags[start:end]
    book.retag(tags, span)
    if old == tags[start:end]:
        return None
    return Change(
        book.name, start, rule, book.text(start, end), " ".join(old), " ".join(tags[start:end])
    )
