"""Orders questions by the errors that an answer is expected to fix."""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from context_ner.correction.book import NOTHING, Book
from context_ner.correction.questions import Question
from context_ner.correction.reviewer_edits import Ruling

# These are first guesses, checked on the Old books and not tuned.
UNSEEN_TYPE = 0.02  # the chance of a type that neither the rules nor the model suggest
ANSWERS_TO_MATCH_THE_RULES = 3  # so many errors found weigh as much as the first estimate
SAME_WORDS_WEIGHT = 0.6  # of what was answered for the same words in other rows


@dataclass(frozen=True)
class _Row:
    question: Question
    words: tuple[str, ...]
    now: Counter[str]  # its mentions by their type, after the automatic rules


def rank(
    questions: Iterable[Question],
    books: Sequence[Book],
    focus: Collection[str] = (),
    asked: Iterable[Question] = (),
    rulings: Iterable[Ruling] = (),
) -> list[Question]:
    """The most useful first, for the types in `focus` or for all.

    `rulings` on the questions that were `asked` correct the estimates for those like them.
    """
    by_name = {book.name: book for book in books}
    answers = {(ruling.book, ruling.asked): ruling for ruling in rulings}
    found: dict[object, float] = defaultdict(float)
    expected: dict[object, float] = defaultdict(float)
    true_types: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for question in asked if answers else ():
        ruling = answers.get((question.book, question.spans[0]))
        if ruling:
            row = _row(question, by_name[question.book])
            truth, was_wrong = _outcome(ruling, by_name[question.book], question)
            matters = not focus or any(kind in focus for kind in (truth, *row.now))
            found[_kind(row, focus)] += was_wrong and matters
            expected[_kind(row, focus)] += _errors(row, focus, Counter()) / len(question.spans)
            true_types[row.words][truth] += 1

    def usefulness(question: Question) -> float:
        row = _row(question, by_name[question.book])
        kind, weight = _kind(row, focus), ANSWERS_TO_MATCH_THE_RULES
        correction = (found[kind] + weight) / (expected[kind] + weight)
        return _errors(row, focus, true_types[row.words]) * correction

    return sorted(questions, key=lambda question: (-usefulness(question), question.id))


def _row(question: Question, book: Book) -> _Row:
    first, applied = question.spans[0], set(question.applied)
    now = Counter(s.type if s in applied else book.type_at(s) for s in question.spans)
    return _Row(question, book.words[first.start : first.end], now)


def _kind(row: _Row, focus: Collection[str]) -> object:
    return row.question.rules[0], row.question.spans[0].type, any(t in focus for t in row.now)


def _outcome(ruling: Ruling, book: Book, question: Question) -> tuple[str, bool]:
    """The type that the reviewer gave, and whether the corpus had it otherwise."""
    is_applied = ruling.asked in question.applied
    if ruling.answer is None:
        return book.type_at(ruling.asked), is_applied
    if is_applied:
        return ruling.answer.type, ruling.answer != ruling.asked
    has_it = book.entity_at.get(ruling.asked.start) == ruling.answer
    has_nothing = ruling.answer.type == book.type_at(ruling.asked) == NOTHING
    return ruling.answer.type, not (has_it or has_nothing)


def _errors(row: _Row, focus: Collection[str], answered: Counter[str]) -> float:
    """The expected number of its mentions that are wrong in a way that matters."""
    question = row.question
    chances = _chances(row)
    if total := answered.total():
        weight = 1 - (1 - SAME_WORDS_WEIGHT) ** total
        chances = {
            kind: (1 - weight) * chances.get(kind, 0) + weight * answered[kind] / total
            for kind in {*chances, *answered}
        }
    proposed = question.spans[0].type
    errors = 0.0
    for now, mentions in row.now.items():
        is_about_the_span = now == proposed and not question.applied
        wrong = {kind: p for kind, p in chances.items() if kind != now}
        wrong = {now: question.confidence} if is_about_the_span else wrong
        matters = (p for kind, p in wrong.items() if not focus or now in focus or kind in focus)
        errors += mentions * math.fsum(matters)
    return errors


def _chances(row: _Row) -> dict[str, float]:
    """Of each type. What the proposal leaves is shared by the present type and the model's."""
    question = row.question
    proposed = question.spans[0].type
    others = {kind: share + UNSEEN_TYPE for kind, share in question.types.items()}
    original = next((kind for kind in row.now if kind != proposed), NOTHING)
    others[original] = others.get(original, 0) + 1
    others.pop(proposed, None)
    rest = (1 - question.confidence) / (math.fsum(others.values()) or 1)
    return {**{kind: rest * share for kind, share in others.items()}, proposed: question.confidence}
