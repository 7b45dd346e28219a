"""Defines the paper's oracle, and a variant of it that keeps only helpful sentences.

An oracle uses the gold tags to pick context from the sentences that a heuristic retrieves. The
paper's oracle keeps the k best sentences, even if some of them do not help. The variant drops each
sentence that does not reduce the number of wrong tags.

One job makes the predictions for both oracles. The search for the best sentences is in
prediction/oracle.py.
"""

from collections.abc import Iterator, Sequence

from context_ner.experiments.cells import ORACLE_MODE, Cell
from context_ner.experiments.claims import Claim, against, claim_of, negated
from context_ner.experiments.experiment import Experiment, no_claims


def helpful_claims(cells: Sequence[Cell], ks: Sequence[int]) -> Iterator[Claim]:
    helpful = [c for c in cells if c.mode == HELPFUL.name and c.k > 1 and c.has_papers_heuristic]
    yield claim_of(
        "Having to fill k harms an oracle",
        "Helpful sentences only − the oracle, above k = 1",
        against(helpful, cells, mode=ORACLE_MODE),
        "one of the paper's oracles, above k = 1",
    )
    yield claim_of(
        "With helpful sentences only, oracles still peak at k = 1",
        "Helpful sentences only: k = 1 − larger k",
        negated(against(helpful, cells, k=1)),
        "one of the paper's oracles, at k = 1 and a larger k",
    )


ORACLE = Experiment(
    name=ORACLE_MODE,
    label="",
    description="The oracle keeps the k candidates that fix the most tags of the sentence.",
    applies_to="oracles",
    allows_packed_inputs=True,
    claims=no_claims,
)

HELPFUL = Experiment(
    name="helpful",
    label="helpful only",
    description="The oracle keeps only the candidates that fix more tags than they break.",
    applies_to="oracles",
    allows_packed_inputs=True,
    claims=helpful_claims,
    section="controls",
)
