"""Defines `Cell`, which identifies one of the configurations that a study scores and compares.

An experiment is one way to test a heuristic. The plain experiment gives the model the first k
sentences that the heuristic retrieves. An oracle uses the gold tags to pick the most helpful of the
heuristic's sentences. A control changes one detail of the plain experiment or the oracle.
"""

from typing import NamedTuple

from context_ner.prediction.decoding import PLAIN_DECODING, Decoding
from context_ner.retrieval.heuristics import BASELINE, EMBEDDINGS, heuristic_named

PLAIN_MODE, ORACLE_MODE = "plain", "oracle"
GRID_MODES = (PLAIN_MODE, ORACLE_MODE)


class Cell(NamedTuple):
    """One heuristic in one experiment, at one k and with one decoding.

    A cell has one score for each fold and run.
    """

    heuristic: str
    mode: str  # the name of an experiment
    k: int
    decoding: str = PLAIN_DECODING.name

    @property
    def is_plain(self) -> bool:
        """Tell whether this cell belongs to the plain experiment."""
        return self.mode == PLAIN_MODE

    @property
    def is_oracle(self) -> bool:
        return self.mode == ORACLE_MODE

    @property
    def has_plain_decoding(self) -> bool:
        return self.decoding == PLAIN_DECODING.name

    @property
    def is_in_grid(self) -> bool:
        """Tell whether this cell's scores go to metrics.csv rather than to controls.csv."""
        return self.mode in GRID_MODES and (self.k > 0 or self.heuristic == BASELINE)

    @property
    def kind(self) -> str:
        """Return the heuristic's kind, such as "local" or "global".

        Only the paper's heuristics count as local or global. The heuristics `passage`,
        `concordance` and `embeddings` are not in the paper, and their kind here is "own".
        """
        heuristic = heuristic_named(self.heuristic)
        return "own" if heuristic.is_grouped or self.heuristic == EMBEDDINGS else heuristic.kind

    @property
    def has_papers_heuristic(self) -> bool:
        return self.kind in ("local", "global")

    def decoded(self, decoding: Decoding) -> "Cell":
        """Return the same cell with another decoding."""
        return self._replace(decoding=decoding.name)


BASELINE_CELL = Cell(BASELINE, PLAIN_MODE, 0)
# The paper's baseline is a model that was trained without context. A study may instead train one
# model with context for all heuristics, and test that model without context as its baseline. The
# report can then show both baselines, and this cell stands for the paper's.
PAPERS_BASELINE_CELL = Cell(BASELINE, "paper", 0)
