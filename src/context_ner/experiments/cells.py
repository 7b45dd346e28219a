"""A cell is one method at one k. It has one score for each fold and run."""

from typing import NamedTuple

from context_ner.prediction.decoding import PLAIN_DECODING, Decoding
from context_ner.retrieval.heuristics import BASELINE, EMBEDDINGS, heuristic_named

PLAIN_MODE, ORACLE_MODE = "plain", "oracle"
GRID_MODES = (PLAIN_MODE, ORACLE_MODE)


class Cell(NamedTuple):
    heuristic: str
    mode: str  # the name of an experiment
    k: int
    decoding: str = PLAIN_DECODING.name

    @property
    def is_plain(self) -> bool:
        """Whether the heuristic was tested as it is, and not as an oracle or under a control."""
        return self.mode == PLAIN_MODE

    @property
    def is_oracle(self) -> bool:
        return self.mode == ORACLE_MODE

    @property
    def has_plain_decoding(self) -> bool:
        return self.decoding == PLAIN_DECODING.name

    @property
    def is_in_grid(self) -> bool:
        """Whether metrics.csv has this cell. The other cells are in controls.csv."""
        return self.mode in GRID_MODES and (self.k > 0 or self.heuristic == BASELINE)

    @property
    def kind(self) -> str:
        """The heuristic's kind. Only the paper's heuristics count as local or global."""
        heuristic = heuristic_named(self.heuristic)
        return "own" if heuristic.is_grouped or self.heuristic == EMBEDDINGS else heuristic.kind

    @property
    def has_papers_heuristic(self) -> bool:
        return self.kind in ("local", "global")

    def decoded(self, decoding: Decoding) -> "Cell":
        return self._replace(decoding=decoding.name)


BASELINE_CELL = Cell(BASELINE, PLAIN_MODE, 0)
# A model that was trained without context, shown beside a shared model that was trained with it.
PAPERS_BASELINE_CELL = Cell(BASELINE, "paper", 0)
