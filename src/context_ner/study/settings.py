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
    # Some experiments train a variant of a model, such as "bm25-target_loss" for the model "bm25".
    # The variant gets the same seed as the original model, so that both train on the same contexts
    # and batches.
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
    """Return the settings that a prediction job depends on.

    Changing a setting that is not among them never reruns the job.
    """
    heuristic, experiment = evaluation.heuristic, evaluation.experiment
    settings = {
        **dict(study.prediction),
        "mode": evaluation.mode,
        "fold": DEV_FOLD if experiment is DEVELOPMENT else grid.scored_fold(study, evaluation.fold),
        "ks": evaluation.ks,
        "max_wordpieces": study.max_wordpieces,
    }
    if experiment.uses_next_runs_picks:
        # An oracle has already chosen the context, using another run's model. This job therefore
        # needs no settings for choosing context.
        return settings
    if experiment.sees_gold_tags:
        settings["candidates"] = study.candidates
    if guide_of(heuristic) == heuristic:  # a user's heuristic that needs the model's predictions
        settings |= {"candidates": study.candidates, "plugin": of_plugin(study, heuristic)}
    elif guide := guide_version(evaluation):
        settings |= {"candidates": study.candidates, "guide": guide}
    return settings


def of_plugin(study: Study, name: str) -> dict[str, Any]:
    """Return the seed, code version and parameters that determine what a heuristic retrieves."""
    code = plugin_version(name) if name in study.own_retrievers else None
    return {"seed": study.seed, "code": code, "parameters": study.parameters.get(name, {})}


def guide_version(evaluation: grid.Evaluation) -> str | None:
    """Return the version of the code of the heuristic `names` or `reranker`, or else None.

    These two heuristics use the model's predictions to choose context, so their code runs inside
    the prediction job. An oracle chooses context by the gold tags instead, and does not run that
    code. The result is therefore None for every oracle.
    """
    heuristic = evaluation.heuristic
    if evaluation.experiment.is_of_oracles or heuristic_named(heuristic).kind != "guided":
        return None
    return heuristic + checksum(PACKAGE / "prediction/guided_retrieval.py")
