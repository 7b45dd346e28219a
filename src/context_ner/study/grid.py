"""Which jobs a study needs."""

from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

from context_ner.retrieval.heuristics import LOCAL_DISTANCE, heuristic_named
from context_ner.study.config import BASELINE, Study, usable_ks

TestedKs = dict[str, dict[str, list[int]]]  # by mode and heuristic

ORACLE_MODES = ("oracle", "helpful", "greedy", "other_seed")
MODES = ("plain", *ORACLE_MODES, "target_loss", "target_first")
REACH = "reach"  # with a number of words, a mode
UNAFFECTED_BY_REACH = (BASELINE, "passage")  # their context, but not their pooling
SHARED_MODEL = "shared"
TARGET_LOSS = "-target_loss"  # ends the name of a model with no loss on the context
LONG_CONTEXT_KS = (4, 6)  # the k between which the published `before` and `bm25` fall
DISTANCE_HEURISTICS = ("samenoun", "bm25")
RESTRICTED_PAIR = ("bm25", "bm25_restricted")


@dataclass(frozen=True)
class Evaluation:
    """One file of predictions: one model, one way to choose context, one or more k."""

    heuristic: str
    mode: str  # `plain`, `oracle` or a control
    fold: int
    run: int
    ks: tuple[int, ...]


@dataclass(frozen=True)
class Curves:
    """A figure of a score against k."""

    metric: str
    mode: str
    title: str
    only: tuple[str, ...] = ()

    def shows(self, heuristic: str, mode: str) -> bool:
        is_a_curve = mode == self.mode and (heuristic in self.only or not self.only)
        return is_a_curve or heuristic == BASELINE

    def among(self, tested: TestedKs) -> TestedKs:
        return {
            mode: {name: ks for name, ks in by_name.items() if self.shows(name, mode)}
            for mode, by_name in tested.items()
        }


CURVES = {
    1: Curves("f1", "plain", "F1 of the retrieval heuristics"),
    2: Curves("f1", "oracle", "F1 of the oracles"),
    4: Curves(
        "f1",
        "oracle",
        f"Oracle bm25, with and without the nearest {LOCAL_DISTANCE}",
        RESTRICTED_PAIR,
    ),
    6: Curves("precision", "plain", "Precision of the retrieval heuristics"),
    7: Curves("recall", "plain", "Recall of the retrieval heuristics"),
    8: Curves("precision", "oracle", "Precision of the oracles"),
    9: Curves("recall", "oracle", "Recall of the oracles"),
}


def model_for(study: Study, heuristic: str, mode: str) -> str:
    shared_on = study.training.shared_on or [heuristic]
    model = shared_on[0] if len(shared_on) == 1 else SHARED_MODEL
    return model + TARGET_LOSS if mode == "target_loss" else model


def shares_baselines_model(study: Study, heuristic: str, mode: str) -> bool:
    """Its job can then reuse the baseline's predictions without context."""
    same = study.model or model_for(study, heuristic, mode) == model_for(study, BASELINE, "plain")
    return bool(same) and heuristic != BASELINE


def reach_of(mode: str) -> int | None:
    return int(mode.removeprefix(REACH)) if mode.startswith(REACH) else None


def tested_with(study: Study, model: str, heuristics: list[str]) -> list[str]:
    model = model.removesuffix(TARGET_LOSS)
    return sorted({name for name in heuristics if model_for(study, name, "plain") == model})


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
    return {
        name: sorted({*ks[name], *LONG_CONTEXT_KS}) if name in long else ks[name] for name in ks
    }


def ranking_run(heuristic: str, run: int) -> int:
    return run if heuristic_named(heuristic).is_random else 0


def tested_ks(study: Study) -> TestedKs:
    """The cells of the grid and of its controls."""

    def at_each_k(names: list[str], ks: Sequence[int] = ()) -> dict[str, list[int]]:
        return {name: usable_ks(name, list(ks or study.k)) for name in names}

    return {
        "plain": _with_long_context(study, at_each_k([BASELINE, *study.heuristics])),
        "oracle": at_each_k(study.oracles, study.oracle_k),
        "helpful": at_each_k(study.oracles, study.oracle_k),
        "greedy": at_each_k(study.controls.greedy, study.oracle_k),
        "other_seed": at_each_k(study.controls.other_seed, study.oracle_k),
        "target_loss": at_each_k(study.controls.target_loss),
        "target_first": _with_long_context(study, at_each_k(study.controls.target_first)),
        **{f"{REACH}{words}": at_each_k([BASELINE, *study.heuristics]) for words in study.reach},
    }


def split_ks(text: str) -> tuple[int, ...]:
    return tuple(map(int, text.split("-")))


def main_batch(study: Study, heuristic: str, mode: str) -> tuple[int, ...]:
    """The k of training share one job, which spares loading the model for each."""
    only = study.oracle_k if mode in ORACLE_MODES else []
    if study.model:  # nothing is trained; an oracle's other k go on from the search of its first
        return tuple(usable_ks(heuristic, only or study.k)[:1])
    return tuple(k for k in usable_ks(heuristic, study.training.k) if k in only or not only)


def plain_batch_for_oracle(study: Study, heuristic: str, ks: tuple[int, ...]) -> tuple[int, ...]:
    """The plain predictions that an oracle's job reuses."""
    is_main = heuristic in study.heuristics and ks == main_batch(study, heuristic, "oracle")
    return main_batch(study, heuristic, "plain") if is_main else ks


def plain_for(study: Study, oracle: Evaluation) -> Evaluation:
    ks = plain_batch_for_oracle(study, oracle.heuristic, oracle.ks)
    return replace(oracle, mode="plain", ks=ks)


def predicted_as(e: Evaluation) -> Evaluation:
    """The one whose predictions it scores."""
    is_same = reach_of(e.mode) and e.heuristic in UNAFFECTED_BY_REACH
    return replace(e, mode="plain") if is_same else e


def reused_by(study: Study, e: Evaluation) -> list[Evaluation]:
    """The predictions of the same model that hold some of its inputs."""
    if reach_of(e.mode):  # a part of one passage gives the inputs of `passage`
        shares = "passage" in study.heuristics and heuristic_named(e.heuristic).is_grouped
        shares &= shares_baselines_model(study, "passage", "plain")
        return [replace(e, heuristic=h, mode="plain") for h in (e.heuristic, *["passage"] * shares)]
    if shares_baselines_model(study, e.heuristic, e.mode):
        return [replace(e, heuristic=BASELINE, mode="plain", ks=(0,))]
    return []


def k_batches(study: Study, heuristic: str, mode: str, ks: list[int]) -> list[tuple[int, ...]]:
    """A k outside the main batch has a job of its own, so adding it repeats nothing."""
    together = main_batch(study, heuristic, mode)
    batches = (together if k in together else (k,) for k in ks)
    return sorted(set(batches), key=lambda batch: (batch != together, batch))


def evaluations(study: Study) -> Iterator[Evaluation]:
    for mode, heuristics in tested_ks(study).items():
        for name, fold, run in product(heuristics, study.folds_to_run, study.runs_to_make):
            for ks in k_batches(study, name, mode, heuristics[name]):
                yield Evaluation(name, mode, fold, run, ks)


def distance_evaluations(study: Study) -> list[Evaluation]:
    """An oracle's search at any k holds its best single pick, so one batch is enough."""
    tested = tested_ks(study)["oracle"]
    return [
        e
        for e in evaluations(study)
        if e.mode == "oracle"
        and e.heuristic in DISTANCE_HEURISTICS
        and e.ks == k_batches(study, e.heuristic, e.mode, tested[e.heuristic])[0]
    ]


def distance_heuristics(study: Study) -> list[str]:
    return [name for name in DISTANCE_HEURISTICS if name in study.oracles]


def figure_numbers(study: Study) -> list[int]:
    """The paper's figures that this grid has the data for."""
    numbers = [1, 5, 6, 7] if study.is_scored else []
    if study.oracles:
        numbers += [2, 8, 9]
    if distance_heuristics(study):
        numbers.append(3)
    if set(RESTRICTED_PAIR) <= set(study.oracles):
        numbers.append(4)
    return sorted(numbers)


def figure_names(study: Study, has: Container[str] | None = None) -> list[str]:
    """Their files' stems. `has` leaves out those that need any other table."""
    names = [f"figure_{number}" for number in figure_numbers(study)]
    names = sorted([*names, "figure_3_helpful"]) if "figure_3" in names else names
    names += ["figure_parts"] * (study.is_scored and len(study.all_decodings) > 1)
    names += ["figure_reach"] * bool(study.reach and study.is_scored)
    names += ["figure_positions"] * bool(study.controls.target_first)
    return [name for name in names if has is None or table_of_figure(name) in has]


def table_of_figure(name: str) -> str:
    tables = {"figure_3": "distances", "figure_5": "lengths", "review": "correction/curve"}
    tables["figure_positions"] = "positions"
    return tables.get(name.removesuffix("_helpful"), "counts")
