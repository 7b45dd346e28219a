"""Which method to use with a ready model, by its scores on the user's documents."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from context_ner.evaluation.bootstrap import Bootstrap
from context_ner.evaluation.selection import (
    highest_of,
    methods_of,
    more_read,
    recommended_cell,
    surely_beats,
)
from context_ner.experiments.cells import BASELINE_CELL, Cell
from context_ner.prediction.decoding import POOLED, VALID_PATH
from context_ner.report.terms import method_in_words
from context_ner.report.wording import Answer, bounds, full_name, points
from context_ner.retrieval.heuristics import in_usual_order

ENOUGH_DOCUMENTS = 20


@dataclass(frozen=True)
class Recommendation:
    cell: Cell
    answers: list[Answer]
    command: str


def recommend(bootstrap: Bootstrap, wordpieces: pd.DataFrame, study: str) -> Recommendation:
    methods = methods_of(bootstrap)
    best, cell = highest_of(bootstrap, methods), recommended_cell(bootstrap, wordpieces)
    before, after = bootstrap.score(BASELINE_CELL), bootstrap.score(cell)
    if cell == BASELINE_CELL:
        evidence = f"No context or decoding adds a sure gain to its F1 of {before[0]:.2f}."
        answers = [("Use the model as it is.", evidence)]
    else:
        sure = bootstrap.interval(after - before, len(methods))
        evidence = (
            f"{method_in_words(cell)} That takes F1 from {before[0]:.2f} to {after[0]:.2f}, "
            "a gain of "
            f"{_lead(bootstrap, cell, BASELINE_CELL)}, and {_cost(cell, wordpieces)}. That gain is "
            f"sure: allowing for all {len(methods)} methods tried, the interval is {bounds(sure)}."
        )
        answers = [(f"Use {full_name(cell)}.", evidence)]
    answers += _what_is_sure(bootstrap, cell)
    if best != cell:
        evidence = f"It is {full_name(best)}, and its lead is {_lead(bootstrap, best, cell)}."
        if bootstrap.books < ENOUGH_DOCUMENTS:
            evidence += " With so few documents, even a large gain is not sure. Label more to tell."
        answers.append(("The method with the highest F1 may lead by chance.", evidence))
    method = ",".join([study, cell.heuristic, *[f"k={cell.k}"] * bool(cell.k), cell.decoding])
    command = f"context-ner predict FILES --out entities.jsonl --method {method}"
    return Recommendation(cell, [*answers, *_parts(bootstrap, wordpieces)], command)


def _what_is_sure(bootstrap: Bootstrap, cell: Cell) -> Iterator[Answer]:
    """Split the recommended method's gain into that of its decoding and that of its context."""
    alone = BASELINE_CELL._replace(decoding=cell.decoding)
    with_context = [c for c in methods_of(bootstrap) if c.k and c.decoding == cell.decoding]
    if cell.k:
        gain = _lead(bootstrap, cell, alone)
        yield "The gain from context is sure.", f"With the same decoding, it adds {gain}."
    elif with_context and cell != BASELINE_CELL:
        rival = max(with_context, key=lambda each: bootstrap.score(each)[0])
        change = f"changes F1 by {_lead(bootstrap, rival, alone)}"
        evidence = f"With the same decoding, {rival.heuristic} at k = {rival.k} {change}."
        yield "Context adds no sure gain to that.", evidence
    if cell.k and alone != BASELINE_CELL:
        verdict = "sure" if surely_beats(bootstrap, alone, BASELINE_CELL) else "not sure"
        change = _lead(bootstrap, alone, BASELINE_CELL)
        evidence = f"Without context, {cell.decoding} decoding changes F1 by {change}."
        yield f"The gain from decoding is {verdict}.", evidence


def _parts(bootstrap: Bootstrap, wordpieces: pd.DataFrame) -> Iterator[Answer]:
    """Each retriever at its best k without pooling, and pooling without retrieval."""
    valid, pooled = BASELINE_CELL.decoded(VALID_PATH), BASELINE_CELL.decoded(POOLED)
    alone = valid if valid in bootstrap.cells else BASELINE_CELL
    retrieving = [c for c in methods_of(bootstrap) if c.k and c.decoding == alone.decoding]
    if alone == valid:
        change = _lead(bootstrap, valid, BASELINE_CELL)
        text = f"allowing only valid sequences of tags changes F1 by {change}."
        yield "Without any context:", f"{text} The parts below are measured on top of that."
    for name in in_usual_order(cell.heuristic for cell in retrieving):
        own = (cell for cell in retrieving if cell.heuristic == name)
        cell = max(own, key=lambda each: bootstrap.score(each)[0])
        change = f"changes F1 by {_lead(bootstrap, cell, alone)}"
        yield "Retrieval alone:", f"{name} at k = {cell.k} {change}, and {_cost(cell, wordpieces)}."
    if pooled in bootstrap.cells:
        change = f"changes F1 by {_lead(bootstrap, pooled, alone)}"
        yield "Pooling alone:", f"averaging over each name's mentions {change}."


def _lead(bootstrap: Bootstrap, cell: Cell, other: Cell) -> str:
    return points(bootstrap.interval(bootstrap.score(cell) - bootstrap.score(other)))


def _cost(cell: Cell, wordpieces: pd.DataFrame) -> str:
    if (more := more_read(cell, wordpieces)) < 0:
        return f"reads {-more:.0%} fewer wordpieces, since sentences share an input"
    return f"reads {more:.0%} more wordpieces" if more else "reads no more wordpieces"
