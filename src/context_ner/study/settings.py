"""The settings of a study's trainings and predictions."""

from dataclasses import asdict
from typing import Any

from context_ner.bundle import PACKAGE
from context_ner.files.storage import checksum
from context_ner.retrieval.heuristics import heuristic_named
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
    }


def of_prediction(study: Study, heuristic: str, mode: str, fold: int, ks: str) -> dict[str, Any]:
    settings = dict(study.prediction, fold=grid.scored_fold(study, fold), ks=grid.split_ks(ks))
    choosing = dict(settings, candidates=study.candidates)
    if mode == "oracle":
        return dict(choosing, is_scored=heuristic_named(heuristic).is_scored)
    return dict(choosing, guide=guide) if (guide := guide_version(heuristic, mode)) else settings


def guide_version(heuristic: str, mode: str) -> str | None:
    """A guided retriever runs inside a prediction job, which must rerun when it is edited."""
    is_guided = mode != "oracle" and heuristic_named(heuristic).kind == "guided"
    return heuristic + checksum(PACKAGE / "prediction/guided_retrieval.py") if is_guided else None
