"""Decides from confidence intervals whether a claim is supported, contradicted or undecided.

A claim, such as "Context helps", has one or more conditions. Each condition says that a difference
between scores is above a threshold.
"""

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
    """The confidence intervals of the difference that one condition is about.

    `alone` is the ordinary 95% interval. `adjusted` is that interval after the Bonferroni
    correction for all the conditions in the same table of the report. `published` is the same
    difference in the paper's scores, or None if the paper does not have those scores.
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
    """A claim, together with the measurements of its conditions.

    The claim is supported only if all its conditions are supported.
    """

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
    """Measure the conditions of all the claims, and correct for multiple comparisons.

    The intervals are widened so that the chance of any wrong verdict among these claims is at most
    5%.
    """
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
