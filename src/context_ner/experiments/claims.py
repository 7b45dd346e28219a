"""States a claim as a difference between the scores of cells."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from context_ner.experiments.cells import Cell

Terms = list[tuple[float, Cell, str]]  # a weighted sum of metrics of cells


@dataclass(frozen=True)
class Condition:
    """A condition holds if the sum of its `terms` is above `threshold`."""

    measure: str
    terms: Terms
    threshold: float = 0


@dataclass(frozen=True)
class Claim:
    """A claim holds if all its conditions do. `needs` names the cells that a study must have."""

    title: str
    conditions: Sequence[Condition]
    needs: str = ""


def claim_of(title: str, measure: str, terms: Terms, needs: str = "") -> Claim:
    """Return the claim that the sum of `terms`, which `measure` describes, is above zero."""
    return Claim(title, [Condition(measure, terms)], needs)


def difference(pairs: Iterable[tuple[Sequence[Cell], Sequence[Cell]]], metric: str = "f1") -> Terms:
    """Return the mean over the pairs of their first cells' mean minus their second cells' mean.

    A pair with an empty side is left out.
    """
    whole = [pair for pair in pairs if all(pair)]
    return [
        (sign / len(whole) / len(cells), cell, metric)
        for pair in whole
        for sign, cells in zip((1, -1), pair, strict=True)
        for cell in cells
    ]


def against(first: Sequence[Cell], cells: Sequence[Cell], **change: str | int) -> Terms:
    """Return the mean of each of `first` minus the cell that differs from it by `change`.

    A cell is left out unless both it and its counterpart are among `cells`.
    """
    pairs = ((cell, cell._replace(**change)) for cell in first)  # type: ignore[arg-type]
    return difference(([a], [b]) for a, b in pairs if a in cells and b in cells)


def negated(terms: Terms) -> Terms:
    return [(-weight, cell, metric) for weight, cell, metric in terms]
