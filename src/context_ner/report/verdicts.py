"""Claims as differences between cells, and the verdicts that their intervals give."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from context_ner.evaluation.bootstrap import Bootstrap, Cell, Interval, Values

Verdict = Literal["supported", "contradicted", "undecided"]
Terms = list[tuple[float, Cell, str]]  # a weighted sum of metrics of cells
Published = Mapping[Cell, Mapping[str, float]]


@dataclass(frozen=True)
class Condition:
    """It holds if the sum of `terms` is above `threshold`."""

    measure: str
    terms: Terms
    threshold: float = 0


@dataclass(frozen=True)
class Claim:
    """It holds if all its conditions do. With none, the study lacks the cells to test it."""

    title: str
    conditions: Sequence[Condition]
    needs: str = ""


@dataclass(frozen=True)
class Measurement:
    condition: Condition
    alone: Interval
    adjusted: Interval
    published: float | None

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.adjusted, self.condition.threshold)


@dataclass(frozen=True)
class Finding:
    claim: Claim
    measurements: list[Measurement]

    @property
    def verdict(self) -> Verdict:
        verdicts = {measurement.verdict for measurement in self.measurements}
        if "contradicted" in verdicts:
            return "contradicted"
        return "supported" if verdicts == {"supported"} else "undecided"


def verdict_of(interval: Interval, threshold: float = 0) -> Verdict:
    if interval.low > threshold:
        return "supported"
    return "contradicted" if interval.high < threshold else "undecided"


def difference(pairs: Iterable[tuple[Sequence[Cell], Sequence[Cell]]], metric: str = "f1") -> Terms:
    """The mean, over the pairs that have both, of the first cells' mean minus the second's."""
    whole = [pair for pair in pairs if all(pair)]
    return [
        (sign / len(whole) / len(cells), cell, metric)
        for pair in whole
        for sign, cells in zip((1, -1), pair, strict=True)
        for cell in cells
    ]


def claim_of(title: str, measure: str, terms: Terms, needs: str = "") -> Claim:
    return Claim(title, [Condition(measure, terms)], needs)


def against(first: Sequence[Cell], cells: Sequence[Cell], **change: str | int) -> Terms:
    """Each of the first cells minus the one that differs from it by `change`, if both were run."""
    pairs = ((cell, cell._replace(**change)) for cell in first)  # type: ignore[arg-type]
    return difference(([a], [b]) for a, b in pairs if a in cells and b in cells)


def negated(terms: Terms) -> Terms:
    return [(-weight, cell, metric) for weight, cell, metric in terms]


def judge(claims: Sequence[Claim], bootstrap: Bootstrap, published: Published) -> list[Finding]:
    """The claims are one family: the chance of any wrong verdict among them is 5%."""
    comparisons = sum(bool(c.terms) for claim in claims for c in claim.conditions)

    def measure(condition: Condition) -> Measurement:
        terms = condition.terms
        values: Values = np.sum([w * bootstrap.score(cell, m) for w, cell, m in terms], axis=0)
        values = values.round(9)  # or equal scores would differ by their rounding errors
        theirs = None
        if all(cell in published for _, cell, _ in terms):
            theirs = sum(weight * published[cell][metric] for weight, cell, metric in terms)
        adjusted = bootstrap.interval(values, comparisons)
        return Measurement(condition, bootstrap.interval(values), adjusted, theirs)

    return [Finding(claim, [measure(c) for c in claim.conditions if c.terms]) for claim in claims]
