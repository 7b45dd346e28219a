"""Sorts the questions for a reviewer by how many annotation errors an answer is expected to fix.

A *question* proposes one change of tags for a group of identical mentions. It is one row of the
reviewer's spreadsheet. A *ruling* is the reviewer's decision about one mention.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from context_ner.correction.book import NOTHING, Book
from context_ner.correction.questions import Question
from context_ner.correction.reviewer_edits import Ruling

# The three values below are initial guesses, and were not tuned. They were checked on the
# development books, which are in the folder Old of the corpus `dekker-original`.

# This is added to the model's probability of each type, so that a type keeps a small chance even if
# neither the rules nor the model suggest it.
UNSEEN_TYPE = 0.02
# `rank` scales its estimate for each kind of question by the ratio of the errors that the reviewer
# found to the errors that were expected. This number is added to both counts, so that the first few
# answers cannot move the ratio far from 1.
ANSWERS_TO_MATCH_THE_RULES = 3
# If the reviewer gave a type to the same words in one other row, that answer gets this weight in
# the estimate of the words' correct type. Several such answers together get more weight.
SAME_WORDS_WEIGHT = 0.6


@dataclass(frozen=True)
class _Row:
    """A question, together with the words of its mentions and their current types."""

    question: Question
    words: tuple[str, ...]
    # This counts the mentions by the type that they have after the rules' automatic changes.
    now: Counter[str]


def rank(
    questions: Iterable[Question],
    books: Sequence[Book],
    focus: Collection[str] = (),
    asked: Iterable[Question] = (),
    rulings: Iterable[Ruling] = (),
) -> list[Question]:
    """Sort the questions so that those expected to fix the most errors come first.

    If `focus` names entity types, only the errors that involve those types count. `asked` holds the
    questions that were put to the reviewer, and `rulings` holds the answers so far. Those answers
    adjust the estimates for similar questions.
    """
    by_name = {book.name: book for book in books}
    answers = {(ruling.book, ruling.asked): ruling for ruling in rulings}
    found: dict[object, float] = defaultdict(float)
    expected: dict[object, float] = defaultdict(float)
    true_types: dict[tuple[str, ...], Counter[str]] = defaultdict(Counter)
    for question in asked:
        ruling = answers.get((question.book, question.spans[0]))
        if ruling:
            row = _row(question, by_name[question.book])
            truth, was_wrong = _outcome(ruling, by_name[question.book], question)
            matters = not focus or any(kind in focus for kind in (truth, *row.now))
            if was_wrong and matters:
                found[_kind(row, focus)] += 1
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
    """Return a key that is equal for similar questions.

    The key holds the first of the rules that raised the question, the proposed type, and whether
    any mention currently has a type in `focus`.
    """
    return row.question.rules[0], row.question.spans[0].type, any(t in focus for t in row.now)


def _outcome(ruling: Ruling, book: Book, question: Question) -> tuple[str, bool]:
    """Return the type that the reviewer chose for a mention, and whether that fixed an error.

    An error is judged by the tags that the mention had after the rules' automatic changes.
    """
    is_applied = ruling.asked in question.applied
    if ruling.answer is None:
        return book.type_at(ruling.asked), is_applied
    if is_applied:
        return ruling.answer.type, ruling.answer != ruling.asked
    has_it = book.entity_at.get(ruling.asked.start) == ruling.answer
    has_nothing = ruling.answer.type == book.type_at(ruling.asked) == NOTHING
    return ruling.answer.type, not (has_it or has_nothing)


def _errors(row: _Row, focus: Collection[str], answered: Counter[str]) -> float:
    """Return how many of a row's mentions are expected to be wrongly tagged.

    If `focus` names entity types, an error counts only if the current type or the correct type is
    among them. `answered` counts the types that the reviewer gave to the same words in other rows.
    """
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
    """Return, for each type, the probability that it is the correct type of a row's mentions.

    The probability of the proposed type is `question.confidence`. The remaining probability is
    shared between the mentions' current type and the types that the NER model suggests.
    """
    question = row.question
    proposed = question.spans[0].type
    others = {kind: share + UNSEEN_TYPE for kind, share in question.types.items()}
    original = next((kind for kind in row.now if kind != proposed), NOTHING)
    others[original] = others.get(original, 0) + 1
    others.pop(proposed, None)
    rest = (1 - question.confidence) / (math.fsum(others.values()) or 1)
    return {**{kind: rest * share for kind, share in others.items()}, proposed: question.confidence}
