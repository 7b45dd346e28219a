"""Which method to use with a ready model, by its scores on the user's documents."""

from collections.abc import Iterator
from dataclasses import dataclass

import pandas as pd

from context_ner.evaluation.bootstrap import BASELINE_CELL, Bootstrap, Cell
from context_ner.report.verdicts import verdict_of
from context_ner.report.wording import Answer, bounds, points
from context_ner.retrieval.heuristics import in_usual_order
from context_ner.study.config import DECODINGS


@dataclass(frozen=True)
class Recommendation:
    cell: Cell
    answers: list[Answer]
    command: str


def recommended_cell(bootstrap: Bootstrap) -> Cell:
    """The highest, if its gain is sure. It is picked on these scores, so that allows for all."""
    return best if _is_sure(bootstrap, best := _highest(bootstrap)) else BASELINE_CELL


def recommend(bootstrap: Bootstrap, wordpieces: pd.DataFrame, study: str) -> Recommendation:
    best, cell = _highest(bootstrap), recommended_cell(bootstrap)
    before, after = bootstrap.score(BASELINE_CELL), bootstrap.score(best)
    count = len(_methods(bootstrap))
    evidence = (
        f"changes F1 from {before[0]:.2f} to {after[0]:.2f}, by "
        f"{points(bootstrap.interval(after - before))}, and {_cost(best, wordpieces)}."
    )
    if (adjusted := bootstrap.interval(after - before, max(1, count))).rules_anything_out:
        evidence += (
            f" Allowing for the {count} methods that were tried, the interval is {bounds(adjusted)}"
            f", so that gain {'is sure' if cell == best else 'may be chance'}."
        )
    valid = BASELINE_CELL._replace(decoding="valid_path")
    if valid in bootstrap.cells and best != valid:
        of_context = bootstrap.interval(after - bootstrap.score(valid))
        evidence += f" Of the change, {points(of_context)} is beyond what valid tags alone give."
    if best == BASELINE_CELL:
        first = "Use the model as it is.", f"No method here beats its F1 of {before[0]:.2f}."
    elif cell == best:
        first = f"Use {_in_words(best)}.", f"It {evidence}"
    else:
        first = (
            "Use the model as it is: no gain is sure.",
            f"The highest, {_in_words(best)}, {evidence}",
        )
    method = ",".join([study, cell.heuristic, *[f"k={cell.k}"] * bool(cell.k), cell.decoding])
    command = f"context-ner tag FILE --out DIR --method {method} --model-spans"
    return Recommendation(cell, [first, *_parts(bootstrap, wordpieces)], command)


def _parts(bootstrap: Bootstrap, wordpieces: pd.DataFrame) -> Iterator[Answer]:
    """Each retriever at its best k without pooling, and pooling without retrieval."""

    def change(cell: Cell, over: Cell) -> str:
        gain = bootstrap.interval(bootstrap.score(cell) - bootstrap.score(over))
        return f"changes F1 by {points(gain)}"

    valid, pooled = (BASELINE_CELL._replace(decoding=name) for name in ("valid_path", "pooled"))
    alone = valid if valid in bootstrap.cells else BASELINE_CELL
    retrieving = [c for c in _methods(bootstrap) if c.k and c.decoding == alone.decoding]
    for name in in_usual_order(cell.heuristic for cell in retrieving):
        own = (cell for cell in retrieving if cell.heuristic == name)
        cell = max(own, key=lambda each: bootstrap.score(each)[0])
        text = f"{name} at k = {cell.k} {change(cell, alone)}, and {_cost(cell, wordpieces)}."
        yield "Retrieval alone:", text
    if pooled in bootstrap.cells:
        yield "Pooling alone:", f"averaging each name's mentions {change(pooled, alone)}."
    if alone == valid:
        text = f"allowing only valid sequences of tags {change(valid, BASELINE_CELL)}."
        yield "Without any context:", f"{text} Retrieval and pooling are measured on top of that."


def _methods(bootstrap: Bootstrap) -> list[Cell]:
    return [c for c in bootstrap.cells if c.is_in_grid and c.mode == "plain" and c != BASELINE_CELL]


def _highest(bootstrap: Bootstrap) -> Cell:
    """Of equals, the simplest."""
    cells = sorted(_methods(bootstrap), key=lambda cell: (cell.k, DECODINGS.index(cell.decoding)))
    return max([BASELINE_CELL, *cells], key=lambda cell: round(bootstrap.score(cell)[0], 9))


def _is_sure(bootstrap: Bootstrap, cell: Cell) -> bool:
    gain = bootstrap.score(cell) - bootstrap.score(BASELINE_CELL)
    return verdict_of(bootstrap.interval(gain, max(1, len(_methods(bootstrap))))) == "supported"


def _in_words(cell: Cell) -> str:
    context = f"{cell.heuristic} at k = {cell.k}" if cell.k else "no retrieval"
    return f"{context}, with {cell.decoding} decoding"


def _cost(cell: Cell, wordpieces: pd.DataFrame) -> str:
    read = wordpieces.set_index(["heuristic", "k"])["wordpieces"].to_dict()
    alone = read[BASELINE_CELL.heuristic, 0]
    if not (more := read[cell.heuristic, cell.k] - alone):
        return "reads no more wordpieces"
    side = "more" if more > 0 else "fewer"
    return f"reads {abs(more) / alone:.0%} {side} wordpieces ({alone + more:,} against {alone:,})"
