"""Which jobs a study needs."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from typing import Literal

from context_ner.config import BASELINE, Study, usable_ks
from context_ner.heuristics import heuristic_named

Mode = Literal["plain", "oracle", "helpful", "target_loss"]

SHARED_MODEL = "shared"
TARGET_LOSS = "-target_loss"  # ends the name of a model with no loss on the context
FALL = (4, 6)  # the k between which the published `before` and `bm25` fall
DISTANCE_HEURISTICS = ("samenoun", "bm25")
RESTRICTED_PAIR = ("bm25", "bm25_restricted")


@dataclass(frozen=True)
class Evaluation:
    """One file of predictions: one model, one way to choose context, one or more k."""

    heuristic: str
    mode: Mode
    fold: int
    run: int
    ks: tuple[int, ...]


def model_for(study: Study, heuristic: str, mode: str) -> str:
    shared_on = study.training.shared_on or [heuristic]
    model = shared_on[0] if len(shared_on) == 1 else SHARED_MODEL
    return model + TARGET_LOSS if mode == "target_loss" else model


def scored_fold(study: Study, fold: int) -> int:
    return (fold + 1) % study.folds if study.validation else fold


def held_out_folds(study: Study, fold: int) -> list[int]:
    return sorted({fold, scored_fold(study, fold)})


def training_ks(study: Study, model: str) -> dict[str, list[int]]:
    """The heuristics whose context a model trains on, each with its k to draw from."""
    model = model.removesuffix(TARGET_LOSS)
    names = study.training.shared_on if model == SHARED_MODEL else [model]
    ks = {name: usable_ks(name, study.training.k) for name in sorted(names)}
    return _with_long_context(study, ks)


def _with_long_context(study: Study, ks: dict[str, list[int]]) -> dict[str, list[int]]:
    """In training too, or a fall might only show that the model had never seen long inputs."""
    long = study.controls.long_context
    return {name: sorted({*ks[name], *FALL}) if name in long else ks[name] for name in ks}


def ranking_run(heuristic: str, run: int) -> int:
    return run if heuristic_named(heuristic).is_random else 0


def tested_ks(study: Study) -> dict[Mode, dict[str, list[int]]]:
    """The cells of the grid and of its controls, by mode and heuristic."""

    def at_each_k(names: list[str]) -> dict[str, list[int]]:
        return {name: usable_ks(name, study.k) for name in names}

    return {
        "plain": _with_long_context(study, at_each_k([BASELINE, *study.heuristics])),
        "oracle": at_each_k(study.oracles),
        "helpful": at_each_k(study.oracles),
        "target_loss": at_each_k(study.controls.target_loss),
    }


def k_batches(study: Study, heuristic: str, ks: list[int]) -> list[tuple[int, ...]]:
    """The k of training share one job, which spares loading the model for each.

    Any other k has a job of its own, so adding it to the study repeats nothing.
    """
    together = tuple(usable_ks(heuristic, study.training.k))
    batches = (together if k in together else (k,) for k in ks)
    return sorted(set(batches), key=lambda batch: (batch != together, batch))


def evaluations(study: Study) -> Iterator[Evaluation]:
    for mode, heuristics in tested_ks(study).items():
        for name, fold, run in product(heuristics, study.folds_to_run, range(study.runs)):
            for ks in k_batches(study, name, heuristics[name]):
                yield Evaluation(name, mode, fold, run, ks)


def distance_evaluations(study: Study) -> list[Evaluation]:
    """An oracle's search at any k holds its best single pick, so one batch is enough."""
    return [
        e
        for e in evaluations(study)
        if e.mode == "oracle"
        and e.heuristic in DISTANCE_HEURISTICS
        and e.ks == k_batches(study, e.heuristic, usable_ks(e.heuristic, study.k))[0]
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
