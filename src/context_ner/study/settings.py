"""The settings of a study's trainings and predictions."""

from dataclasses import asdict
from typing import Any

from context_ner.bundle import PACKAGE
from context_ner.files.storage import checksum
from context_ner.prediction.consulting import guide_of
from context_ner.retrieval.heuristics import heuristic_named
from context_ner.retrieval.plugins import plugin_version
from context_ner.seeds import derive_seed
from context_ner.study import grid
from context_ner.study.config import Study


def of_training(study: Study, model: str, fold: int, run: int) -> dict[str, Any]:
    # A model with no loss on the context has the seed, and so the very inputs, of its twin.
    model, is_control, _ = model.partition(grid.TARGET_LOSS)
    return {
        "ks": grid.training_ks(study, model),
        "held_out": grid.held_out_folds(study, fold),
        "recipe": {**asdict(study.training.recipe), "loss_on_context": not is_control},
        "seed": derive_seed(study.seed, "train", model, fold, run),
        "keep_models": study.keep_models,
        "first_words": study.training.first_words,
        "max_wordpieces": study.max_wordpieces,
    }


def of_prediction(study: Study, heuristic: str, mode: str, fold: int, ks: str) -> dict[str, Any]:
    settings = dict(study.prediction, fold=grid.scored_fold(study, fold), ks=grid.split_ks(ks))
    settings["max_wordpieces"] = study.max_wordpieces
    if mode == "other_seed":  # the picks are given, so no retriever consults the model
        return settings
    if mode in grid.ORACLE_MODES:
        settings |= {
            "candidates": study.candidates,
            "is_scored": heuristic_named(heuristic).is_scored,
        }
    if mode in ("greedy", "target_first") or (grid.reach_of(mode) and guide_of(heuristic)):
        settings["control"] = mode
    if guide_of(heuristic) == heuristic:
        settings |= {"candidates": study.candidates, "plugin": of_plugin(study, heuristic)}
    elif guide := guide_version(heuristic, mode):
        settings |= {"candidates": study.candidates, "guide": guide}
    return settings


def of_plugin(study: Study, name: str) -> dict[str, Any]:
    code = plugin_version(name) if name in study.own_retrievers else None
    return {"seed": study.seed, "code": code, "parameters": study.parameters.get(name, {})}


def guide_version(heuristic: str, mode: str) -> str | None:
    """A guided retriever runs inside a prediction job, which must rerun when it is edited."""
    is_guided = mode not in grid.ORACLE_MODES and heuristic_named(heuristic).kind == "guided"
    return heuristic + checksum(PACKAGE / "prediction/guided_retrieval.py") if is_guided else None
