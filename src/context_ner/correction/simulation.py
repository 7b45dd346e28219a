"""Reviews a sheet from the top, with a reference corpus standing in for the reviewer."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import pandas as pd

from context_ner.corpus.tags import Entity
from context_ner.correction.book import NOTHING, PERSON
from context_ner.correction.evaluation import ALL, Case, score_counts
from context_ner.correction.evidence import Evidence
from context_ner.correction.questions import Question, most_useful_first
from context_ner.correction.rulings import Ruling


def simulate_review(cases: Sequence[Case]) -> pd.DataFrame:
    """F1 after each row, for the sheet's order and for the model's confidence alone."""
    by_name = {case.book.name: case for case in cases}
    questions = [question for case in cases for question in case.questions]
    orders = {"sheet": most_useful_first(questions)}
    if all(case.opinions is not None for case in cases):
        trust = {key: value for case in cases for key, value in _model_trust(case)}
        orders["model confidence"] = sorted(questions, key=lambda q: (trust[q.id], q.id))
    return pd.DataFrame(
        {"order": name, "rows": number, **scores}
        for name, order in orders.items()
        for number, scores in enumerate(_review(by_name, order))
    )


def _review(cases: Mapping[str, Case], order: Sequence[Question]) -> Iterator[dict[str, float]]:
    rulings: dict[str, list[Ruling]] = {name: [] for name in cases}
    counts = {name: case.count(case.corrected()) for name, case in cases.items()}
    for question in [None, *order]:
        if question:
            case, given = cases[question.book], rulings[question.book]
            given += _decide(case, question)
            counts[question.book] = case.count(case.corrected(given))
        total = sum(counts.values(), Counter[tuple[str, str]]())
        yield {
            "f1_per": score_counts(total, PERSON)["f1"],
            "f1_all": score_counts(total, ALL)["f1"],
        }


def _decide(case: Case, question: Question) -> list[Ruling]:
    """The one decision that a sheet allows and that suits most of the row's mentions."""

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
    """Self-confidence: the model's probability for the type that a row's least likely word has."""
    evidence, tags = Evidence(case.book, set(), case.opinions), case.corrected().tags
    for question in case.questions:
        words = (index for span in question.spans for index in span.indices)
        yield question.id, min(evidence.own_types(i).get(tags[i][2:] or NOTHING, 0) for i in words)
