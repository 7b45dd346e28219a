"""Simulates a person who reviews the proposed corrections, to measure how much a review helps.

The simulated reviewer answers the rows of the review spreadsheet in order. Each row is one
*question*, which proposes a change of tags for a group of identical mentions. The answers come from
a reference corpus, whose tags serve as the gold standard.
"""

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

# Each time this many rows have been answered, the remaining rows are ranked again in the light of
# the answers so far.
ROUND = 100


def simulate_review(cases: Sequence[Case], focus: Sequence[str] = ()) -> pd.DataFrame:
    """Return the F1 after each reviewed row, for up to three orders of the rows.

    - "sheet" is the order that a real reviewer gets, which favours the entity types in `focus`.
    - "no focus" is ranked in the same way, but favours no type. It is left out if `focus` is empty.
    - "model confidence" starts with the rows whose current tags the NER model finds least probable.
      It is left out if no model is in use.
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
    """Return the questions in the order in which the simulated reviewer answers them.

    The remaining questions are ranked again after every ROUND answers.
    """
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
    """Answer the questions in the given order, and return the F1 scores after each answer.

    The scores are the F1 for persons, the F1 for all types, and the F1 for persons within each
    group of books.
    """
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
    """Answer a question from the gold tags, and return the resulting ruling for each mention.

    The simulated reviewer gives one answer for the whole row, and picks the answer that is correct
    for the most mentions. An answer must select the same words at every mention, because a real
    reviewer could not write any other answer in the row. If no answer qualifies, the proposal is
    rejected.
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
    """Yield each question's id, with the model's confidence in the current tags of its mentions.

    The NER model gives each word of the mentions a probability for the word's current type. That
    probability is known as self-confidence. The lowest of these probabilities is yielded.
    """
    evidence, tags = Evidence(case.book, set(), case.opinions), case.corrected().tags
    for question in case.questions:
        words = (index for span in question.spans for index in span.indices)
        yield question.id, min(evidence.own_types(i).get(tags[i][2:] or NOTHING, 0) for i in words)
