"""States a claim, such as "context helps", as a difference between the scores of cells."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from context_ner.experiments.cells import Cell

# A weighted sum of scores. Each term has a weight, a cell and the name of a metric.
Terms = list[tuple[float, Cell, str]]


@dataclass(frozen=True)
class Condition:
    """The condition that the sum of `terms` is above `threshold`. `measure` describes that sum."""

    measure: str
    terms: Terms
    threshold: float = 0


@dataclass(frozen=True)
class Claim:
    """A statement that holds if all its conditions do.

    `needs` describes the cells that a study must have in order to test the claim.
    """

    title: str
    conditions: Sequence[Condition]
    needs: str = ""


def claim_of(title: str, measure: str, terms: Terms, needs: str = "") -> Claim:
    """Return the claim that the sum of `terms`, which `measure` describes, is above zero."""
    return Claim(title, [Condition(measure, terms)], needs)


def difference(pairs: Iterable[tuple[Sequence[Cell], Sequence[Cell]]], metric: str = "f1") -> Terms:
    """Return the terms of the mean difference between the two sides of each pair.

    A pair's difference is the mean of its first cells minus the mean of its second cells. A pair
    with an empty side is left out.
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

    The counterpart is the same cell with the fields in `change` replaced, such as `k=1`. A cell is
    left out unless both it and its counterpart are among `cells`.
    """
    pairs = ((cell, cell._replace(**change)) for cell in first)  # type: ignore[arg-type]
    return difference(([a], [b]) for a, b in pairs if a in cells and b in cells)


def negated(terms: Terms) -> Terms:
    return [(-weight, cell, metric) for weight, cell, metric in terms]
