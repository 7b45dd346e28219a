"""Gives each claim the verdict that its intervals allow."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from context_ner.evaluation.bootstrap import Bootstrap, Interval, Values
from context_ner.experiments.cells import Cell
from context_ner.experiments.claims import Claim, Condition

Verdict = Literal["supported", "contradicted", "undecided"]
Published = Mapping[Cell, Mapping[str, float]]


@dataclass(frozen=True)
class Measurement:
    """The intervals of one condition of a claim, and the paper's value for it, if any.

    `alone` is the ordinary 95% interval. `adjusted` allows for the table's other claims.
    """

    condition: Condition
    alone: Interval
    adjusted: Interval
    published: float | None

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.adjusted, self.condition.threshold)


@dataclass(frozen=True)
class Finding:
    """A claim with the measurements of its conditions. It is supported only if all of them are."""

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


def judge(claims: Sequence[Claim], bootstrap: Bootstrap, published: Published) -> list[Finding]:
    """Measure the claims as one family, with a 5% chance of any wrong verdict among them."""
    comparisons = sum(1 for claim in claims for c in claim.conditions if c.terms)

    def measure(condition: Condition) -> Measurement:
        terms = condition.terms
        values: Values = np.sum([w * bootstrap.score(cell, m) for w, cell, m in terms], axis=0)
        values = values.round(9)  # so that floating-point errors do not make equal scores differ
        theirs = None
        if all(cell in published for _, cell, _ in terms):
            theirs = sum(weight * published[cell][metric] for weight, cell, metric in terms)
        adjusted = bootstrap.interval(values, comparisons)
        return Measurement(condition, bootstrap.interval(values), adjusted, theirs)

    return [Finding(claim, [measure(c) for c in claim.conditions if c.terms]) for claim in claims]
