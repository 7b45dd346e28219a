"""Which method to use with a ready model, by its scores on the user's documents."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from context_ner.evaluation.bootstrap import BASELINE_CELL, Bootstrap, Cell
from context_ner.report.picks import highest_of, methods_of
from context_ner.report.terms import method_in_words
from context_ner.report.verdicts import verdict_of
from context_ner.report.wording import Answer, bounds, full_name, points
from context_ner.retrieval.heuristics import in_usual_order


@dataclass(frozen=True)
class Recommendation:
    cell: Cell
    answers: list[Answer]
    command: str


def recommended_cell(bootstrap: Bootstrap, wordpieces: pd.DataFrame) -> Cell:
    """The highest, if it is worth its reading and its gain is sure."""
    best = highest_of(bootstrap, methods_of(bootstrap))
    free = highest_of(
        bootstrap, [c for c in methods_of(bootstrap) if _more_read(c, wordpieces) <= 0]
    )
    cell = best if _surely_beats(bootstrap, best, free) else free
    return next(
        (c for c in (cell, best) if _surely_beats(bootstrap, c, BASELINE_CELL)), BASELINE_CELL
    )


def recommend(bootstrap: Bootstrap, wordpieces: pd.DataFrame, study: str) -> Recommendation:
    methods = methods_of(bootstrap)
    best, cell = highest_of(bootstrap, methods), recommended_cell(bootstrap, wordpieces)
    before = bootstrap.score(BASELINE_CELL)
    if cell == BASELINE_CELL:
        answers = [
            ("Use the model as it is.", f"No method surely beats its F1 of {before[0]:.2f}.")
        ]
    else:
        sure = bootstrap.interval((after := bootstrap.score(cell)) - before, len(methods))
        evidence = (
            f"{method_in_words(cell)} That takes F1 from {before[0]:.2f} to {after[0]:.2f}, "
            "a gain of "
            f"{_lead(bootstrap, cell, BASELINE_CELL)}, and {_cost(cell, wordpieces)}. That gain is "
            f"sure: allowing for all {len(methods)} methods tried, the interval is {bounds(sure)}."
        )
        answers = [(f"Use {full_name(cell)}.", evidence)]
    if best != cell:
        lead = f"leads that by {_lead(bootstrap, best, cell)}, and {_cost(best, wordpieces)}."
        answers.append(("The highest may lead by chance:", f"{full_name(best)}, {lead}"))
    alone = highest_of(bootstrap, [each for each in methods if not each.k])
    if cell.k and alone != BASELINE_CELL:
        lead = f"The recommended method leads that by {_lead(bootstrap, cell, alone)}."
        score = f"{alone.decoding} decoding reaches {bootstrap.score(alone)[0]:.2f}."
        answers.append(("Without retrieval,", f"{score} {lead}"))
    method = ",".join([study, cell.heuristic, *[f"k={cell.k}"] * bool(cell.k), cell.decoding])
    command = f"context-ner tag FILE --out DIR --method {method} --model-spans"
    return Recommendation(cell, [*answers, *_parts(bootstrap, wordpieces)], command)


def _parts(bootstrap: Bootstrap, wordpieces: pd.DataFrame) -> Iterator[Answer]:
    """Each retriever at its best k without pooling, and pooling without retrieval."""

    valid, pooled = (BASELINE_CELL._replace(decoding=name) for name in ("valid_path", "pooled"))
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


def _surely_beats(bootstrap: Bootstrap, cell: Cell, other: Cell) -> bool:
    """It was picked on these very scores, so the interval allows for every method."""
    lead = (bootstrap.score(cell) - bootstrap.score(other)).round(9)
    return verdict_of(bootstrap.interval(lead, max(1, len(methods_of(bootstrap))))) == "supported"


def _lead(bootstrap: Bootstrap, cell: Cell, other: Cell) -> str:
    return points(bootstrap.interval(bootstrap.score(cell) - bootstrap.score(other)))


def _more_read(cell: Cell, wordpieces: pd.DataFrame) -> float:
    """As a share of what the model reads without context."""
    read = wordpieces.set_index(["heuristic", "k"])["wordpieces"].to_dict()
    return float(read[cell.heuristic, cell.k] / read[BASELINE_CELL.heuristic, 0] - 1)


def _cost(cell: Cell, wordpieces: pd.DataFrame) -> str:
    if (more := _more_read(cell, wordpieces)) < 0:
        return f"reads {-more:.0%} fewer wordpieces, since sentences share an input"
    return f"reads {more:.0%} more wordpieces" if more else "reads no more wordpieces"
