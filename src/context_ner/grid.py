"""Which jobs a study needs."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from context_ner.config import BASELINE, Study, usable_ks
from context_ner.heuristics import HEURISTICS

SHARED_MODEL = "shared"
DISTANCE_HEURISTICS = ("samenoun", "bm25")
RESTRICTED_PAIR = ("bm25", "bm25_restricted")


@dataclass(frozen=True)
class Evaluation:
    """One prediction job: one model, one way to choose context, one or more k."""

    heuristic: str
    oracle: bool
    fold: int
    run: int
    ks: tuple[int, ...]


def model_for(study: Study, heuristic: str) -> str:
    return SHARED_MODEL if study.training.shared_on else heuristic


def training_ks(study: Study, model: str) -> dict[str, list[int]]:
    """The heuristics whose context a model trains on, each with its k to draw from."""
    names = study.training.shared_on if model == SHARED_MODEL else [model]
    return {name: usable_ks(name, study.training.k) for name in sorted(names)}


def ranking_run(heuristic: str, run: int) -> int:
    return run if HEURISTICS[heuristic].is_random else 0


def k_batches(study: Study, heuristic: str) -> list[tuple[int, ...]]:
    """The k of training share one job, which spares loading the model for each.

    Any other k has a job of its own, so adding it to the study repeats nothing.
    """
    together = tuple(usable_ks(heuristic, study.training.k))
    batches = (together if k in together else (k,) for k in usable_ks(heuristic, study.k))
    return sorted(set(batches), key=lambda batch: (batch != together, batch))


def evaluations(study: Study) -> Iterator[Evaluation]:
    plain = [(name, False) for name in dict.fromkeys([BASELINE, *study.heuristics])]
    oracles = [(name, True) for name in study.oracles]
    folds = sorted(study.only_folds) or range(study.folds)
    for (name, oracle), fold, run in product(plain + oracles, folds, range(study.runs)):
        for ks in k_batches(study, name):
            yield Evaluation(name, oracle, fold, run, ks)


def distance_evaluations(study: Study) -> list[Evaluation]:
    """An oracle's search at any k holds its best single pick, so one batch is enough."""
    return [
        evaluation
        for evaluation in evaluations(study)
        if evaluation.oracle
        and evaluation.heuristic in DISTANCE_HEURISTICS
        and evaluation.ks == k_batches(study, evaluation.heuristic)[0]
    ]


def figure_numbers(study: Study) -> list[int]:
    """The paper's figures that this grid has the data for."""
    numbers = [1, 5, 6, 7] if study.trains else []
    if study.oracles:
        numbers += [2, 8, 9]
    if set(DISTANCE_HEURISTICS) & set(study.oracles):
        numbers.append(3)
    if set(RESTRICTED_PAIR) <= set(study.oracles):
        numbers.append(4)
    return sorted(numbers)
