"""Works out which training jobs and prediction jobs a study needs.

The grid is every combination of heuristic, experiment, k, fold and run that the study tests. A run
is one repetition of training and testing, with its own random seed. The baseline is the heuristic
that retrieves no context.

An experiment is one way to test a heuristic. The code calls an experiment's name its `mode`. These
are the kinds of experiment:

- The plain experiment gives the model the first k sentences that the heuristic retrieves.
- An oracle uses the gold tags to search the heuristic's sentences for the most helpful ones.
- A control changes one detail of the plain experiment or the oracle, to see whether it matters.
- A reach experiment cuts each document into parts with a limited number of words. A sentence then
  gets context only from its own part.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product

from context_ner.experiments import EXPERIMENTS, experiment_named
from context_ner.experiments.cells import ORACLE_MODE, PLAIN_MODE, Cell
from context_ner.experiments.experiment import DEVELOPMENT, PLAIN, Experiment
from context_ner.experiments.oracle import HELPFUL, ORACLE
from context_ner.experiments.reach import within_reach
from context_ner.retrieval.heuristics import BASELINE, PASSAGE, heuristic_named
from context_ner.study.config import Study, usable_ks

TestedKs = dict[str, dict[str, list[int]]]  # the values of k, by mode and then by heuristic

# These heuristics give a sentence the same context at every reach, so the model's predictions are
# the same too. The reach still affects pooling, which is the decoding step that averages the
# probabilities over the mentions of a word.
UNAFFECTED_BY_REACH = (BASELINE, PASSAGE)
SHARED_MODEL = "shared"
DISTANCE_HEURISTICS = ("samenoun", "bm25")
RESTRICTED_PAIR = ("bm25", "bm25_restricted")


@dataclass(frozen=True)
class Evaluation:
    """One prediction job, which tests one model with one heuristic at one or more values of k."""

    heuristic: str
    mode: str  # the name of an experiment
    fold: int
    run: int
    ks: tuple[int, ...]

    @property
    def experiment(self) -> Experiment:
        return experiment_named(self.mode)


def model_for(study: Study, heuristic: str, experiment: Experiment = PLAIN) -> str:
    """Return the name of the model that a heuristic is tested with.

    If the experiment trains its own models, the experiment's name is added as a suffix, as in
    "bm25-target_loss".
    """
    shared_on = study.training.shared_on or [heuristic]
    model = shared_on[0] if len(shared_on) == 1 else SHARED_MODEL
    return f"{model}-{experiment.name}" if experiment.recipe else model


def split_model_name(model: str) -> tuple[str, Experiment]:
    """Split a name such as "bm25-target_loss" into "bm25" and the experiment in the suffix.

    A name without a suffix belongs to the plain experiment.
    """
    usual, _, experiment = model.partition("-")
    return usual, EXPERIMENTS[experiment] if experiment else PLAIN


def shares_baselines_model(study: Study, heuristic: str, experiment: Experiment = PLAIN) -> bool:
    """Tell whether a heuristic other than the baseline is tested with the baseline's model.

    If so, the heuristic's job can reuse the predictions that the baseline's job made without
    context.
    """
    if heuristic == BASELINE:
        return False
    if study.model:
        return True
    return model_for(study, heuristic, experiment) == model_for(study, BASELINE)


def tested_with(study: Study, model: str) -> list[str]:
    """Return the heuristics that this model may be tested with."""
    usual, _ = split_model_name(model)
    names = {BASELINE, *study.heuristics, *study.oracles}
    return sorted(name for name in names if model_for(study, name) == usual)


def scored_fold(study: Study, fold: int) -> int:
    """Return the fold to score, which is `fold`, or the next fold if `validation` is set."""
    return (fold + 1) % study.folds if study.validation else fold


def held_out_folds(study: Study, fold: int) -> list[int]:
    return sorted({fold, scored_fold(study, fold)})


def training_ks(study: Study, model: str) -> dict[str, list[int]]:
    """Return the values of k that a model trains with, for each heuristic that it trains with."""
    usual, _ = split_model_name(model)
    names = study.training.shared_on if usual == SHARED_MODEL else [usual]
    ks = {name: usable_ks(name, study.training.k) for name in sorted(names)}
    # A control can add larger values of k to the test. The model must train with those values too.
    # Otherwise long inputs might score lower only because the model has never seen any.
    return _with_further_ks(study, ks)


def _with_further_ks(study: Study, ks: Mapping[str, list[int]]) -> dict[str, list[int]]:
    """Return `ks` with the extra values of k that the study's controls need for each heuristic."""
    extended = dict(ks)
    for control, names in study.controlled:
        for name in extended.keys() & names:
            extended[name] = sorted({*extended[name], *control.further_ks})
    return extended


def ranking_run(heuristic: str, run: int) -> int:
    """Return the run from which to take a heuristic's rankings of the context sentences.

    A random heuristic draws new rankings in each run. Every other heuristic always uses its
    rankings from run 0.
    """
    return run if heuristic_named(heuristic).is_random else 0


def tested_ks(study: Study) -> TestedKs:
    """Return the values of k that the study tests, by mode and then by heuristic."""
    heuristics = [BASELINE, *study.heuristics]
    experiments = [
        (PLAIN, heuristics),
        (ORACLE, study.oracles),
        (HELPFUL, study.oracles),
        *((control, names) for control, names in study.controlled if control.has_own_cells),
        *((within_reach(words), heuristics) for words in study.reach),
    ]
    return {each.name: _ks_of(study, each, names) for each, names in experiments}


def _ks_of(study: Study, experiment: Experiment, names: Sequence[str]) -> dict[str, list[int]]:
    if experiment.is_of_oracles:
        return {name: usable_ks(name, study.oracle_k or study.k) for name in names}
    ks = {name: usable_ks(name, study.k) for name in names}
    return _with_further_ks(study, ks) if experiment.changes_only_the_context else ks


def split_ks(text: str) -> tuple[int, ...]:
    """Read the values of k from the part of a file name that lists them, such as "1-2-4"."""
    return tuple(map(int, text.split("-")))


def main_batch(study: Study, heuristic: str, experiment: Experiment) -> tuple[int, ...]:
    """Return the values of k that are tested in one job, so that they share one loaded model."""
    only = study.oracle_k if experiment.is_of_oracles else []
    if study.model:
        # The study tests an existing model and trains nothing, so `training.k` does not apply. The
        # main batch then holds only the smallest k. For an oracle, the jobs for the other values of
        # k continue the search that this batch's job starts.
        return tuple(usable_ks(heuristic, only or study.k)[:1])
    return tuple(k for k in usable_ks(heuristic, study.training.k) if k in only or not only)


def predicted_as(evaluation: Evaluation) -> Evaluation:
    """Return the evaluation whose file of predictions is used to score `evaluation`."""
    is_same = evaluation.experiment.reach and evaluation.heuristic in UNAFFECTED_BY_REACH
    return replace(evaluation, mode=PLAIN_MODE) if is_same else evaluation


def reused_by(study: Study, e: Evaluation) -> list[Evaluation]:
    """Return the evaluations whose predictions `e` can reuse.

    They test the same model as `e`, on some of the same inputs.
    """
    if e.mode == ORACLE_MODE:
        is_main = e.heuristic in study.heuristics and e.ks == main_batch(study, e.heuristic, ORACLE)
        ks = main_batch(study, e.heuristic, PLAIN) if is_main else e.ks
        return [replace(e, mode=PLAIN_MODE, ks=ks)]
    if e.experiment.sees_gold_tags:
        return [replace(e, mode=ORACLE_MODE)]
    if e.experiment.reach:
        reused = [replace(e, mode=PLAIN_MODE)]
        # The heuristics `passage` and `concordance` divide a document into groups of sentences. If
        # the reach is only one passage long, their groups are the passages. The model's inputs are
        # then the same as for `passage` with unlimited reach.
        has_passages = PASSAGE in study.heuristics and shares_baselines_model(study, PASSAGE)
        if has_passages and heuristic_named(e.heuristic).is_grouped:
            reused.append(replace(e, heuristic=PASSAGE, mode=PLAIN_MODE))
        return reused
    if shares_baselines_model(study, e.heuristic, e.experiment):
        mode = DEVELOPMENT.name if e.experiment is DEVELOPMENT else PLAIN_MODE
        return [replace(e, heuristic=BASELINE, mode=mode, ks=(0,))]
    return []


def searched_by(study: Study, e: Evaluation) -> list[Evaluation]:
    """Return the oracle's evaluation that starts the search for context which `e` continues.

    The result is a list of one evaluation, or an empty list if `e` continues no search.
    """
    if e.mode == ORACLE_MODE:
        ks = main_batch(study, e.heuristic, ORACLE)
        return [] if ks in ((), e.ks) else [replace(e, ks=ks)]
    return [replace(e, mode=ORACLE_MODE)] if e.experiment.sees_gold_tags else []


def k_batches(study: Study, heuristic: str, mode: str, ks: list[int]) -> list[tuple[int, ...]]:
    """Divide the values in `ks` among prediction jobs, and return each job's values.

    The job for the values of `main_batch` comes first. Every other k gets a job of its own, so that
    adding a k to the config reruns no existing job.
    """
    together = main_batch(study, heuristic, experiment_named(mode))
    batches = (together if k in together else (k,) for k in ks)
    return sorted(set(batches), key=lambda batch: (batch != together, batch))


def evaluations(study: Study) -> Iterator[Evaluation]:
    for mode, heuristics in tested_ks(study).items():
        for name, fold, run in product(heuristics, study.folds_to_run, study.runs_to_make):
            for ks in k_batches(study, name, mode, heuristics[name]):
                yield Evaluation(name, mode, fold, run, ks)


def dev_evaluations(study: Study) -> list[Evaluation]:
    """Return the evaluations on the development set, where only the plain experiment is run."""
    plain = (e for e in evaluations(study) if e.mode == PLAIN_MODE)
    return [replace(e, mode=DEVELOPMENT.name) for e in plain] if study.dev_corpus else []


def planned_cell(study: Study) -> Cell:
    """Return the heuristic, k and decoding that give a study's main score by default.

    A study uses this default if it has no development set on which to choose them. The heuristic is
    `passage` if the model was trained to tag whole passages. Otherwise the model reads each
    sentence without context. The decoding is the last one in `study.all_decodings`.
    """
    decoding, ks = study.all_decodings[-1], tested_ks(study)[PLAIN_MODE].get(PASSAGE)
    if ks and study.training.packed and PASSAGE in training_ks(study, model_for(study, PASSAGE)):
        return Cell(PASSAGE, PLAIN_MODE, max(ks), decoding)
    return Cell(BASELINE, PLAIN_MODE, 0, decoding)


def final_model(study: Study) -> str:
    """Return the name of the model that is trained again on the whole corpus."""
    return model_for(study, planned_cell(study).heuristic)


def exportable_models(study: Study) -> list[str]:
    """Return the names of the models that could be saved in the study's folder `model/`."""
    if study.test_corpus and study.dev_corpus:  # the scores on the development set pick one
        return sorted({model_for(study, name) for name in (BASELINE, *study.heuristics)})
    return [final_model(study)]


def trained_models(study: Study) -> list[tuple[str, int, int]]:
    """Return the name, fold and run of each model that the study trains."""
    if not study.trains:
        return []
    return sorted(
        {(model_for(study, e.heuristic, e.experiment), e.fold, e.run) for e in evaluations(study)}
    )


def distance_evaluations(study: Study) -> list[Evaluation]:
    """Return the oracle evaluations that Figure 3 is drawn from.

    Figure 3 shows how far the oracle's best context sentence lies from the sentence being tagged.
    An oracle's job finds that best sentence whatever its values of k are. One job for each
    heuristic, fold and run is therefore enough.
    """
    tested = tested_ks(study)[ORACLE_MODE]
    return [
        e
        for e in evaluations(study)
        if e.mode == ORACLE_MODE
        and e.heuristic in DISTANCE_HEURISTICS
        and e.ks == k_batches(study, e.heuristic, e.mode, tested[e.heuristic])[0]
    ]


def distance_heuristics(study: Study) -> list[str]:
    return [name for name in DISTANCE_HEURISTICS if name in study.oracles]
