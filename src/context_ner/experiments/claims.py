"""Expresses a claim, such as "context helps", as a difference between scores.

Each score belongs to a `Cell`, which is one configuration that a study tests. An example is the
heuristic `bm25` at k = 2 with a given decoding.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from context_ner.experiments.cells import Cell

# A weighted sum of scores. Each term has a weight, a cell and the name of a metric.
Terms = list[tuple[float, Cell, str]]


@dataclass(frozen=True)
class Condition:
    """The condition that the weighted sum in `terms` is above `threshold`.

    `measure` describes that sum in words, for the report.
    """

    measure: str
    terms: Terms
    threshold: float = 0


@dataclass(frozen=True)
class Claim:
    """A statement that is true if all its conditions are met.

    `needs` describes the cells that a study must have in order to test the claim.
    """

    title: str
    conditions: Sequence[Condition]
    needs: str = ""


def claim_of(title: str, measure: str, terms: Terms, needs: str = "") -> Claim:
    """Return the claim that the weighted sum in `terms` is above zero.

    `measure` describes that sum in words, for the report.
    """
    return Claim(title, [Condition(measure, terms)], needs)


def difference(pairs: Iterable[tuple[Sequence[Cell], Sequence[Cell]]], metric: str = "f1") -> Terms:
    """Return the terms whose sum is the mean of the differences within the pairs.

    Each pair holds two lists of cells. A pair's difference is the mean score of the first list
    minus the mean score of the second list. A pair with an empty list is left out.
    """
    whole = [pair for pair in pairs if all(pair)]
    return [
        (sign / len(whole) / len(cells), cell, metric)
        for pair in whole
        for sign, cells in zip((1, -1), pair, strict=True)
        for cell in cells
    ]


def against(first: Sequence[Cell], cells: Sequence[Cell], **change: str | int) -> Terms:
    """Return the terms of the mean difference between each cell of `first` and its counterpart.

    A cell's counterpart is a copy of the cell with the new field values in `change`. For example,
    with `k=1`, each cell is compared with the same cell at k = 1. A cell is left out unless both
    the cell and its counterpart are in `cells`.
    """
    pairs = ((cell, cell._replace(**change)) for cell in first)  # type: ignore[arg-type]
    return difference(([a], [b]) for a, b in pairs if a in cells and b in cells)


def negated(terms: Terms) -> Terms:
    return [(-weight, cell, metric) for weight, cell, metric in terms]
