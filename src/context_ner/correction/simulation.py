"""Simulates a review of the sheet from the top, with a reference corpus as the reviewer."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from context_ner.corpus.tags import Entity
from context_ner.correction.book import NOTHING, PERSON
from context_ner.correction.evaluation import ALL, Case, score_counts
from context_ner.correction.evidence import Evidence
from context_ner.correction.questions import Question
from context_ner.correction.ranking import rank
from context_ner.correction.reviewer_edits import Ruling

ROUND = 100  # After this many rows, the answers so far reorder the remaining rows.


def simulate_review(cases: Sequence[Case], focus: Sequence[str] = ()) -> pd.DataFrame:
    """Return the F1 after each reviewed row, for up to three orders of the rows.

    The orders are the sheet's own, the sheet's without its `focus`, and the model's confidence.
    """
    orders = {"sheet": _in_rounds(cases, focus)}
    if focus:
        orders["no focus"] = _in_rounds(cases, ())
    if all(case.opinions is not None for case in cases):
        trust = {key: value for case in cases for key, value in _model_trust(case)}
        questions = (question for case in cases for question in case.questions)
        orders["model confidence"] = sorted(questions, key=lambda q: (trust[q.id], q.id))
    return pd.concat(review_in_order(cases, order, name) for name, order in orders.items())


def _in_rounds(cases: Sequence[Case], focus: Sequence[str]) -> list[Question]:
    """Return the questions in the order of a review in which they are ranked anew each round."""
    by_name, books = {case.book.name: case for case in cases}, [case.book for case in cases]
    rest = [question for case in cases for question in case.questions]
    order: list[Question] = []
    rulings: list[Ruling] = []
    while rest:
        rest = rank(rest, books, focus, order, rulings)
        order += rest[:ROUND]
        rulings += (ruling for q in rest[:ROUND] for ruling in _decide(by_name[q.book], q))
        rest = rest[ROUND:]
    return order


def review_in_order(cases: Sequence[Case], order: Sequence[Question], name: str) -> pd.DataFrame:
    """Return the F1 after each row: over all books, and for persons in each group of books."""
    by_name = {case.book.name: case for case in cases}
    rulings: dict[str, list[Ruling]] = {book: [] for book in by_name}
    counts = {book: case.count(case.corrected()) for book, case in by_name.items()}
    totals: dict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
    for book, case in by_name.items():
        totals[case.group].update(counts[book])
    rows = []
    for number, question in enumerate([None, *order]):
        if question:
            case, given = by_name[question.book], rulings[question.book]
            given += _decide(case, question)
            totals[case.group].subtract(counts[question.book])
            counts[question.book] = case.count(case.corrected(given))
            totals[case.group].update(counts[question.book])
        total = sum(totals.values(), Counter[tuple[str, str]]())
        f1 = {"f1_per": (total, PERSON), "f1_all": (total, ALL)}
        f1 |= {f"f1_per_{group}": (totals[group], PERSON) for group in sorted(totals) if group}
        scores = {column: score_counts(*of)["f1"] for column, of in f1.items()}
        rows.append({"order": name, "rows": number, **scores})
    return pd.DataFrame(rows)


def _decide(case: Case, question: Question) -> list[Ruling]:
    """Return the rulings of the one decision that suits most of a row's mentions.

    Only a decision that could be written in a sheet is considered.
    """

    def truth(span: Entity) -> tuple[int, int, str]:
        entity = next(filter(None, map(case.true_entity_at.get, span.indices)), None)
        entity = entity or replace(span, type=NOTHING)
        return entity.start - span.start, entity.end - span.end, entity.type

    def shifted(span: Entity, before: int, after: int, kind: str) -> Entity:
        return Entity(span.start + before, span.end + after, kind)

    for choice, _ in Counter(map(truth, question.spans)).most_common():
        answers = [shifted(span, *choice) for span in question.spans]
        if len({case.book.words[answer.start : answer.end] for answer in answers}) == 1:
            pairs = zip(question.spans, answers, strict=True)
            return [Ruling(question.id, question.book, span, answer) for span, answer in pairs]
    return [Ruling(question.id, question.book, span, None) for span in question.spans]


def _model_trust(case: Case) -> Iterator[tuple[str, float]]:
    """Yield each question's id and the model's confidence in the present tags of its mentions.

    That confidence is the lowest probability that the model gives to any word's present type. It is
    known as self-confidence.
    """
    evidence, tags = Evidence(case.book, set(), case.opinions), case.corrected().tags
    for question in case.questions:
        words = (index for span in question.spans for index in span.indices)
        yield question.id, min(evidence.own_types(i).get(tags[i][2:] or NOTHING, 0) for i in words)
