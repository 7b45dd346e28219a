"""Holds the paper's settings and results, so that a study can be compared with them.

The paper is by Amalvy, Labatut and Dufour (ACL 2023).
"""

from collections.abc import Iterator
from pathlib import Path

from context_ner.bundle import REFERENCE, ROOT
from context_ner.model.sources import name_and_revision
from context_ner.retrieval.heuristics import BASELINE
from context_ner.study.config import Study

CORPUS = "dekker"
# An oracle uses the gold tags to pick the most helpful of a heuristic's context sentences. For the
# oracles of two heuristics, this is the share of the picked sentences that lie within 6 sentences
# of the sentence being tagged. The numbers come from the paper's Figure 3.
LOCAL_PICKS = {"samenoun": 0.08, "bm25": 0.16}
DESIGN = {
    "correction.apply": [],
    "encoder": "google-bert/bert-base-cased",
    "max_wordpieces": 512,
    "k": [1, 2, 3, 4, 5, 6],
    "oracle_k": [],
    "candidates": 16,
    "folds": 5,
    "only_folds": [],
    "validation": False,
    "runs": 3,
    "only_runs": [],
    "training.k": [1, 2, 3, 4, 5, 6],
    "training.shared_on": [],
    "training.epochs": 2,
    "training.batch_size": 8,
    "training.learning_rate": 2e-5,
    "training.schedule": "constant",
    "training.shuffle": False,
    "training.sort_by": "sentence",
    "training.nameless_share": 1.0,
    "training.packed": False,
    "training.first_words": None,
    "controls.long_context": [],
    "prediction.skim": False,
    "prediction.bfloat16": False,
}


def curves_for(study: Study) -> Path | None:
    """Return the file of the paper's scores, if the study uses the paper's corpus."""
    return ROOT / "resources" / "acl2023.csv" if study.corpus == CORPUS else None


def local_picks_for(study: Study) -> dict[str, float]:
    return LOCAL_PICKS if study.corpus == CORPUS else {}


def baseline_counts_for(study: Study) -> Path | None:
    """Return the counts.csv of our reproduction of the paper, or None if it is not needed.

    That file holds the counts of mentions from which F1 is computed. It includes the paper's
    baseline, which is a model that was trained without context. A study needs that baseline if it
    uses the paper's corpus and encoder, but its own model is trained with context.
    """
    has_papers_model = name_and_revision(study.encoder)[0] == DESIGN["encoder"] and not study.model
    trains_on_context = bool(set(study.training.shared_on) - {BASELINE})
    fits = study.corpus == CORPUS and has_papers_model and trains_on_context
    return REFERENCE / "paper" / "counts.csv" if fits else None


def design_of(study: Study) -> Iterator[tuple[str, object, object]]:
    """Yield each setting to compare with the paper, as (name, study's value, paper's value)."""
    if study.model:
        yield "model", study.model.partition("@")[0], "bert-base-cased, fine-tuned on each fold"
    for key, theirs in DESIGN.items():
        if study.model and key not in (
            "correction.apply",
            "max_wordpieces",
            "k",
            "candidates",
            "prediction.bfloat16",
        ):
            continue
        if study.test_corpus and key in ("folds", "only_folds"):
            continue
        ours = {**study.model_dump(), "encoder": study.encoder.partition("@")[0]}
        for name in key.split("."):
            ours = ours[name]
        yield key, ours, theirs
