"""The runs of Amalvy, Labatut and Dufour (ACL 2023): their design, and how a study differs."""

from collections.abc import Iterator

from context_ner.config import Study

CORPUS = "dekker"
LOCAL_PICKS = {"samenoun": 0.08, "bm25": 0.16}  # their Figure 3
DESIGN = {
    "correction.apply": [],
    "encoder": "google-bert/bert-base-cased",
    "k": [1, 2, 3, 4, 5, 6],
    "candidates": 16,
    "folds": 5,
    "only_folds": [],
    "validation": False,
    "runs": 3,
    "training.k": [1, 2, 3, 4, 5, 6],
    "training.shared_on": [],
    "training.epochs": 2,
    "training.batch_size": 8,
    "training.learning_rate": 2e-5,
    "training.schedule": "constant",
    "training.shuffle": False,
    "training.nameless_share": 1.0,
    "controls.long_context": [],
}


def design_of(study: Study) -> Iterator[tuple[str, object, object]]:
    """Each setting of the design, with the study's value and the published one."""
    for key, theirs in DESIGN.items():
        if study.test_corpus and key in ("folds", "only_folds"):
            continue
        ours = study.model_dump()
        for name in key.split("."):
            ours = ours[name]
        yield key, ours, theirs
