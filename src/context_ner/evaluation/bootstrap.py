"""Computes confidence intervals for scores and their differences, with a paired bootstrap.

An interval covers two sources of chance: which documents were tested, and which seed the model
was trained with. A run is one repetition of the training with another seed. The effect of the seed
can be estimated only if the study has several runs.

The code calls a test document a book. A `Cell` is one method that the study scores, such as the
heuristic bm25 with 2 context sentences. Every cell is scored on the same resamples of the books, so
a difference between two cells is paired.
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

# A `Values` array holds the observed score at index 0. Three blocks of resamples follow, which the
# slices BOOKS, SEEDS and BOTH select. The sum or difference of two such arrays has the same layout.
Values = NDArray[np.float64]

RESAMPLES = 2000
# The scores on samples of the books, which are drawn with replacement.
BOOKS = slice(1, 1 + RESAMPLES)
# Random estimates of how much the score would change with other training seeds.
SEEDS = slice(BOOKS.stop, BOOKS.stop + RESAMPLES)
# The part of each change in SEEDS that depends on which books are drawn. The variance of BOOKS
# already includes this part, so `Bootstrap.interval` subtracts it to avoid counting it twice.
BOTH = slice(SEEDS.stop, None)
ERROR_RATE = 0.05


@dataclass(frozen=True)
class Interval:
    """An estimate, `effect`, with the bounds of its confidence interval."""

    effect: float
    low: float
    high: float

    @property
    def rules_anything_out(self) -> bool:
        """Whether the margin of error is under 100 points, so that the interval is informative."""
        return self.high - self.effect < 100


def books_tested(counts: pd.DataFrame) -> set[tuple[int, str, str, int]]:
    """Describe the test data as a set of (fold, book, entity type, number of gold mentions)."""
    key = ["fold", "document", "type"]
    gold = counts.groupby([*Cell._fields, "run", *key], as_index=False)["gold"].sum()
    return set(gold.query("gold > 0")[[*key, "gold"]].itertuples(index=False, name=None))


class Bootstrap:
    """Scores each cell of a study on resamples of the study's test books.

    `counts` is the table counts.csv, which gives each cell's numbers of gold, predicted and correct
    mentions in each book.
    """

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
        # The degrees of freedom of the variance between runs. This is 0 if there is only one run.
        self.seed_freedom = len(self._in_fold) * (min(runs - {1}, default=1) - 1)
        chances = np.full(self.books, 1 / self.books)
        drawn = np.random.default_rng(0).multinomial(self.books, chances, RESAMPLES)
        self._weights = np.vstack([np.ones(self.books), drawn])

    def score(self, cell: Cell, metric: str = "f1") -> Values:
        """Return a cell's observed score, followed by its resamples.

        As in metrics.csv, each fold of each run is scored separately, and those scores are then
        averaged.
        """
        if (cell, metric) not in self._scores:
            self._scores[cell, metric] = self._resample(self._counts[cell], metric)
        return self._scores[cell, metric]

    def _resample(self, counts: NDArray[np.float64], metric: str) -> Values:
        """Return the `Values` of one cell.

        `counts` has three axes: the run, the book, and the kind of count (gold, predicted or
        correct).
        """
        runs = len(counts)
        total, shares = np.zeros(len(self._weights)), np.zeros(len(self._weights))
        seeds, both = np.zeros(RESAMPLES), np.zeros(RESAMPLES)
        for fold, in_fold in self._in_fold.items():
            weights = self._weights[:, in_fold]
            by_run = metric_of(metric, *(weights @ counts[:, in_fold]).transpose(2, 0, 1))
            # A fold's weight in a resample is the mean number of times that its books were drawn.
            share = weights.mean(1)
            total += share * by_run.mean(0)
            shares += share
            if runs < 2:
                continue  # the variance between seeds cannot be estimated from a single run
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
        """Return the interval of the mean score of `cells` minus the score of the baseline `over`.

        The baseline is scored with the same decoding as the first of `cells`.
        """
        baseline = self.score(over._replace(decoding=cells[0].decoding), metric)
        return self.interval(self.mean(cells, metric) - baseline)

    def interval(self, values: Values, comparisons: int = 1) -> Interval:
        """Return the 95% interval of the observed score or difference in `values`.

        `comparisons` is the number of intervals that must hold together at 95%. The interval is
        widened for that number by the Bonferroni correction.

        The books give one standard error, and the seeds give another. Each standard error is
        multiplied by Student's t for its own degrees of freedom. We do not use the percentiles of
        the resamples, because with few books they give too narrow an interval.
        """
        effect, freedom = float(values[0]), self.books - 1
        if not freedom:
            return Interval(effect, -math.inf, math.inf)
        quantile, unbiased = 1 - ERROR_RATE / 2 / comparisons, self.books / freedom
        squared = values[BOOKS].var() * unbiased * stdtrit(freedom, quantile) ** 2
        if self.seed_freedom:
            between_runs = values[SEEDS].var()
            # One fold with two runs gives only one difference between runs. That is too little to
            # tell how much of the variance between runs depends on the books.
            if self.seed_freedom > 1:
                between_runs = max(0, between_runs - values[BOTH].var() * unbiased)
            squared += between_runs * stdtrit(self.seed_freedom, quantile) ** 2
        reach = math.sqrt(squared)
        return Interval(effect, effect - reach, effect + reach)


@cache
def _random_signs(fold: int, run: int) -> NDArray[np.int64]:
    """Return a random +1 or -1 for each resample.

    The signs depend only on the fold and the run. A comparison of two cells, even from different
    studies, is therefore paired by run.
    """
    return np.random.default_rng([fold, run]).choice([-1, 1], RESAMPLES)
