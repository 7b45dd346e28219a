"""A paired bootstrap over books: every cell of the grid is scored on the same resamples."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import stdtrit

from context_ner.corpus.metrics import metric_of
from context_ner.evaluation.counting import TOTALS
from context_ner.study.config import BASELINE

Values = NDArray[np.float64]  # on the books as they are, and then on each resample

RESAMPLES = 2000
ERROR_RATE = 0.05


class Cell(NamedTuple):
    heuristic: str
    mode: str
    k: int
    decoding: str = "plain"

    @property
    def is_in_grid(self) -> bool:
        """Whether metrics.csv has it. The other cells are controls."""
        return self.mode in ("plain", "oracle") and (self.k > 0 or self.heuristic == BASELINE)


BASELINE_CELL = Cell(BASELINE, "plain", 0)
PAPERS_BASELINE_CELL = Cell(BASELINE, "paper", 0)  # beside a shared model: see baselines.py


@dataclass(frozen=True)
class Interval:
    effect: float
    low: float
    high: float

    @property
    def rules_anything_out(self) -> bool:
        return self.high - self.effect < 100


def books_tested(counts: pd.DataFrame) -> set[tuple[int, str, str, int]]:
    """Each book's fold and name, with its number of gold mentions of each type."""
    key = ["fold", "document", "type"]
    gold = counts.groupby([*Cell._fields, "run", *key], as_index=False)["gold"].sum()
    return set(gold.query("gold > 0")[[*key, "gold"]].itertuples(index=False, name=None))


class Bootstrap:
    def __init__(self, counts: pd.DataFrame) -> None:
        by_book = counts.groupby([*Cell._fields, "run", "fold", "document"])[TOTALS].sum()
        books = counts[["fold", "document"]].drop_duplicates().sort_values(["fold", "document"])
        self.books = len(books)
        folds = books["fold"]
        self._in_fold = np.array([folds == fold for fold in folds.unique()])
        self._counts = {
            Cell(*key): table.to_numpy(dtype=float).reshape(-1, self.books, len(TOTALS))  # type: ignore[arg-type]
            for key, table in by_book.groupby(level=list(Cell._fields))
        }
        self.cells = list(self._counts)
        chances = np.full(self.books, 1 / self.books)
        drawn = np.random.default_rng(0).multinomial(self.books, chances, RESAMPLES)
        self._weights = np.vstack([np.ones(self.books), drawn])

    def score(self, cell: Cell, metric: str = "f1") -> Values:
        """As in metrics.csv: micro-averaged within a fold, then the mean over folds and runs."""
        total, shares = np.zeros(len(self._weights)), np.zeros(len(self._weights))
        for in_fold in self._in_fold:
            weights = self._weights[:, in_fold]
            totals = (weights @ self._counts[cell][:, in_fold]).transpose(2, 0, 1)
            share = weights.mean(1)  # a fold counts as often as its books were drawn
            total += share * metric_of(metric, *totals).mean(0)
            shares += share
        return total / shares

    def mean(self, cells: Sequence[Cell], metric: str = "f1") -> Values:
        values: Values = np.mean([self.score(cell, metric) for cell in cells], axis=0)
        return values

    def gain(
        self, cells: Sequence[Cell], over: Cell = BASELINE_CELL, metric: str = "f1"
    ) -> Interval:
        """The cells' mean, minus a baseline with the same decoding."""
        baseline = self.score(over._replace(decoding=cells[0].decoding), metric)
        return self.interval(self.mean(cells, metric) - baseline)

    def interval(self, values: Values, comparisons: int = 1) -> Interval:
        """At 95%, for all the `comparisons` together (Bonferroni).

        It is Student's t times the bootstrap's standard error, because the resamples' own
        percentiles lie too close together when there are few books.
        """
        effect, freedom = float(values[0]), self.books - 1
        if not freedom:
            return Interval(effect, -math.inf, math.inf)
        error = values[1:].std() * math.sqrt(self.books / freedom)
        reach = float(error * stdtrit(freedom, 1 - ERROR_RATE / 2 / comparisons))
        return Interval(effect, effect - reach, effect + reach)
