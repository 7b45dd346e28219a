"""Computes intervals that allow for the choice of test books and for the training seed.

The seed is allowed for only if the study has several runs. Every cell is scored on the same
resamples, so a difference between cells is paired.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.special import stdtrit

from context_ner.corpus.metrics import metric_of
from context_ner.evaluation.counting import TOTALS
from context_ner.experiments.cells import BASELINE_CELL, Cell

# Values holds the observed score at index 0, and then the three blocks of resamples that are named
# below. Sums and differences of Values are Values too.
Values = NDArray[np.float64]

RESAMPLES = 2000
BOOKS = slice(1, 1 + RESAMPLES)  # the score on books that were drawn with replacement
SEEDS = slice(BOOKS.stop, BOOKS.stop + RESAMPLES)  # how far other seeds would move the score
BOTH = slice(SEEDS.stop, None)  # the part of that movement which BOOKS holds already
ERROR_RATE = 0.05


@dataclass(frozen=True)
class Interval:
    """An estimate, `effect`, with the bounds of its confidence interval."""

    effect: float
    low: float
    high: float

    @property
    def rules_anything_out(self) -> bool:
        """Whether the interval is informative: it reaches less than 100 points to each side."""
        return self.high - self.effect < 100


def books_tested(counts: pd.DataFrame) -> set[tuple[int, str, str, int]]:
    """Return the fold, the book, the type and the number of gold mentions of all test data."""
    key = ["fold", "document", "type"]
    gold = counts.groupby([*Cell._fields, "run", *key], as_index=False)["gold"].sum()
    return set(gold.query("gold > 0")[[*key, "gold"]].itertuples(index=False, name=None))


class Bootstrap:
    """Scores the cells of a study's counts on resamples of its test books."""

    def __init__(self, counts: pd.DataFrame) -> None:
        by_book = counts.groupby([*Cell._fields, "run", "fold", "document"])[TOTALS].sum()
        books = counts[["fold", "document"]].drop_duplicates().sort_values(["fold", "document"])
        self.books = len(books)
        folds = books["fold"]
        self._in_fold = {int(fold): (folds == fold).to_numpy() for fold in folds.unique()}
        self._counts = {
            Cell(*key): table.to_numpy(dtype=float).reshape(-1, self.books, len(TOTALS))  # type: ignore[arg-type]
            for key, table in by_book.groupby(level=list(Cell._fields))
        }
        self.cells = list(self._counts)
        self._scores: dict[tuple[Cell, str], Values] = {}
        runs = {len(table) for table in self._counts.values()}
        self.runs = min(runs)
        # The degrees of freedom of the spread between runs. With one run there are none.
        self.seed_freedom = len(self._in_fold) * (min(runs - {1}, default=1) - 1)
        chances = np.full(self.books, 1 / self.books)
        drawn = np.random.default_rng(0).multinomial(self.books, chances, RESAMPLES)
        self._weights = np.vstack([np.ones(self.books), drawn])

    def score(self, cell: Cell, metric: str = "f1") -> Values:
        """Score a cell as metrics.csv does: within each fold, then the mean of folds and runs."""
        if (cell, metric) not in self._scores:
            self._scores[cell, metric] = self._resample(self._counts[cell], metric)
        return self._scores[cell, metric]

    def _resample(self, counts: NDArray[np.float64], metric: str) -> Values:
        """Return the `Values` of one cell, whose counts are indexed by run, book and total."""
        runs = len(counts)
        total, shares = np.zeros(len(self._weights)), np.zeros(len(self._weights))
        seeds, both = np.zeros(RESAMPLES), np.zeros(RESAMPLES)
        for fold, in_fold in self._in_fold.items():
            weights = self._weights[:, in_fold]
            by_run = metric_of(metric, *(weights @ counts[:, in_fold]).transpose(2, 0, 1))
            share = weights.mean(1)  # a fold counts as often as its books were drawn
            total += share * by_run.mean(0)
            shares += share
            if runs < 2:
                continue  # a single run shows no spread between seeds
            for run in range(runs):
                # The squares of these deviations add up to the variance of the mean over runs.
                deviation = share * (by_run[run] - by_run.mean(0)) / math.sqrt(runs * (runs - 1))
                seeds += _random_signs(fold, run) * deviation[0]
                both += _random_signs(fold, run) * (deviation[1:] - deviation[0])
        return np.concatenate([total / shares, seeds / shares[0], both / shares[0]])

    def mean(self, cells: Sequence[Cell], metric: str = "f1") -> Values:
        values: Values = np.mean([self.score(cell, metric) for cell in cells], axis=0)
        return values

    def gain(
        self, cells: Sequence[Cell], over: Cell = BASELINE_CELL, metric: str = "f1"
    ) -> Interval:
        """Return the interval of the cells' mean score minus a baseline with the same decoding."""
        baseline = self.score(over._replace(decoding=cells[0].decoding), metric)
        return self.interval(self.mean(cells, metric) - baseline)

    def interval(self, values: Values, comparisons: int = 1) -> Interval:
        """Return a 95% interval that holds for all the `comparisons` together (Bonferroni).

        The books and the seeds each give a standard error, which is multiplied by Student's t for
        its own degrees of freedom. Percentiles would lie too close together with few books.
        """
        effect, freedom = float(values[0]), self.books - 1
        if not freedom:
            return Interval(effect, -math.inf, math.inf)
        quantile, unbiased = 1 - ERROR_RATE / 2 / comparisons, self.books / freedom
        squared = values[BOOKS].var() * unbiased * stdtrit(freedom, quantile) ** 2
        if self.seed_freedom:
            between_runs = values[SEEDS].var()
            if self.seed_freedom > 1:  # a single difference of two runs cannot be split into parts
                between_runs = max(0, between_runs - values[BOTH].var() * unbiased)
            squared += between_runs * stdtrit(self.seed_freedom, quantile) ** 2
        reach = math.sqrt(squared)
        return Interval(effect, effect - reach, effect + reach)


@cache
def _random_signs(fold: int, run: int) -> NDArray[np.int64]:
    """Return a sign for each resample. All cells and studies get the same, so runs are paired."""
    return np.random.default_rng([fold, run]).choice([-1, 1], RESAMPLES)
