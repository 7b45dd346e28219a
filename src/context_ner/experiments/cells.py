"""Defines `Cell`, the unit that a study scores and compares."""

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
        """Tell whether the heuristic is tested as it is, not as an oracle or under a control."""
        return self.mode == PLAIN_MODE

    @property
    def is_oracle(self) -> bool:
        return self.mode == ORACLE_MODE

    @property
    def has_plain_decoding(self) -> bool:
        return self.decoding == PLAIN_DECODING.name

    @property
    def is_in_grid(self) -> bool:
        """Tell whether metrics.csv has this cell. The other cells are in controls.csv."""
        return self.mode in GRID_MODES and (self.k > 0 or self.heuristic == BASELINE)

    @property
    def kind(self) -> str:
        """Return the heuristic's kind, such as "local" or "global".

        Only the paper's heuristics count as local or global. `passage`, `concordance` and
        `embeddings` count as "own".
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
# The paper's baseline is a model that was trained without context. A report shows it beside a
# study's shared model, which was trained with context and then tested without.
PAPERS_BASELINE_CELL = Cell(BASELINE, "paper", 0)
