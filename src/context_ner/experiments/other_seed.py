"""Tests how much of an oracle's gain in F1 is due to chance.

An oracle uses the gold tags to pick the context that most helps one model. This experiment gives
that context to a second model, which was trained with another seed.
"""

from collections.abc import Iterator, Sequence

from context_ner.experiments.cells import ORACLE_MODE, PLAIN_MODE, Cell
from context_ner.experiments.claims import Claim, against, claim_of, negated
from context_ner.experiments.experiment import Experiment


def claims(cells: Sequence[Cell], ks: Sequence[int]) -> Iterator[Claim]:
    own = [cell for cell in cells if cell.mode == OTHER_SEED.name]
    # The claims use the smallest k, because an oracle scores highest there. Someone who builds a
    # re-ranker to imitate the oracle would therefore use that k.
    k = min((cell.k for cell in own), default=0)
    at_peak = [cell for cell in own if cell.k == k]
    yield claim_of(
        "Part of an oracle's gain is luck",
        f"The oracle − the picks made with another seed's model, at k = {k}",
        negated(against(at_peak, cells, mode=ORACLE_MODE)),
    )
    yield claim_of(
        "An oracle's picks help another model",
        f"The picks made with another seed's model − the heuristic's own, at k = {k}",
        against(at_peak, cells, mode=PLAIN_MODE),
    )


OTHER_SEED = Experiment(
    name="other_seed",
    label="another seed's picks",
    description="The oracle picks with one model, and a model trained with another seed reads "
    "those sentences. Any gain that the second model does not get was due to chance.",
    applies_to="oracles",
    uses_next_runs_picks=True,
    allows_packed_inputs=True,
    claims=claims,
)
