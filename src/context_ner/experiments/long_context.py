"""Tests whether F1 falls when the model gets more than four context sentences.

In the paper's curves, the heuristics `before` and `bm25` both lose F1 after k = 4.
"""

from collections.abc import Iterator, Sequence

from context_ner.experiments.cells import PLAIN_MODE, Cell
from context_ner.experiments.claims import Claim, against, claim_of
from context_ner.experiments.experiment import Experiment

LOW_K, HIGH_K = 4, 6


def claims(cells: Sequence[Cell], ks: Sequence[int]) -> Iterator[Claim]:
    for name in ("bm25", "before"):
        yield claim_of(
            f"{name} falls after k = {LOW_K}",
            f"{name} at k = {LOW_K} − at k = {HIGH_K}",
            against([Cell(name, PLAIN_MODE, LOW_K)], cells, k=HIGH_K),
            f"{name} at k = {LOW_K} and {HIGH_K} (controls.{LONG_CONTEXT.name})",
        )


LONG_CONTEXT = Experiment(
    name="long_context",
    label="long context",
    description=f"Some heuristics are also trained and tested at k = {LOW_K} and {HIGH_K}.",
    further_ks=(LOW_K, HIGH_K),
    allows_packed_inputs=True,
    claims=claims,
    section="controls",
)
