"""Picks out the settings that each training or prediction job of a study depends on."""

from typing import Any

from context_ner.bundle import PACKAGE
from context_ner.corpus.folds import DEV_FOLD
from context_ner.experiments.experiment import DEVELOPMENT
from context_ner.files.storage import checksum
from context_ner.prediction.retriever_callbacks import guide_of
from context_ner.retrieval.heuristics import heuristic_named
from context_ner.retrieval.plugins import plugin_version
from context_ner.seeds import derive_seed
from context_ner.study import grid
from context_ner.study.config import Study


def of_training(study: Study, model: str, fold: int, run: int) -> dict[str, Any]:
    """Return the settings of the job that trains one model for one fold and run."""
    # An experiment may train a variant of a model. The variant keeps the usual model's seed, so
    # that both draw the same contexts and batches.
    usual, experiment = grid.split_model_name(model)
    return {
        "ks": grid.training_ks(study, usual),
        "held_out": grid.held_out_folds(study, fold),
        "recipe": study.training.recipe | dict(experiment.recipe),
        "seed": derive_seed(study.seed, "train", usual, fold, run),
        "keep_models": study.keep_models,
        "first_words": study.training.first_words,
        "max_wordpieces": study.max_wordpieces,
    }


def of_final_training(study: Study) -> dict[str, Any]:
    """Return the settings of the model that trains on the whole corpus."""
    model = grid.final_model(study)
    return {
        "ks": grid.training_ks(study, model),
        "held_out": [],
        "recipe": study.training.recipe,
        "seed": derive_seed(study.seed, "train", model),
        "first_words": study.training.first_words,
        "max_wordpieces": study.max_wordpieces,
    }


def of_prediction(study: Study, evaluation: grid.Evaluation) -> dict[str, Any]:
    """Return the settings that a prediction job depends on. Other settings never rerun the job."""
    heuristic, experiment = evaluation.heuristic, evaluation.experiment
    settings = {
        **dict(study.prediction),
        "mode": evaluation.mode,
        "fold": DEV_FOLD if experiment is DEVELOPMENT else grid.scored_fold(study, evaluation.fold),
        "ks": evaluation.ks,
        "max_wordpieces": study.max_wordpieces,
    }
    if experiment.uses_next_runs_picks:  # the picks are given, so no retriever consults the model
        return settings
    if experiment.sees_gold_tags:
        settings["candidates"] = study.candidates
    if guide_of(heuristic) == heuristic:  # a user's own retriever that consults the model
        settings |= {"candidates": study.candidates, "plugin": of_plugin(study, heuristic)}
    elif guide := guide_version(evaluation):
        settings |= {"candidates": study.candidates, "guide": guide}
    return settings


def of_plugin(study: Study, name: str) -> dict[str, Any]:
    """Return the seed, code version and parameters that a heuristic's rankings depend on."""
    code = plugin_version(name) if name in study.own_retrievers else None
    return {"seed": study.seed, "code": code, "parameters": study.parameters.get(name, {})}


def guide_version(evaluation: grid.Evaluation) -> str | None:
    """Return the code version of `names` or `reranker`, or None for any other heuristic.

    These two consult the model, so they run inside the prediction job. Their oracles do not.
    """
    heuristic = evaluation.heuristic
    if evaluation.experiment.is_of_oracles or heuristic_named(heuristic).kind != "guided":
        return None
    return heuristic + checksum(PACKAGE / "prediction/guided_retrieval.py")
