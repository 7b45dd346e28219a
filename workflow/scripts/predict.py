from pathlib import Path

from context_ner.folds import read_test_set
from context_ner.model.inference import load_tagger
from context_ner.predictions import PREDICTIONS, predict_with_heuristic
from context_ner.retrieval import RANKINGS
from context_ner.storage import discard


def main(
    model: Path,
    documents: Path,
    folds: Path,
    rankings: Path,
    fold: int,
    ks: list[int],
    checkpoint: Path,
    predictions: Path,
) -> None:
    # Not sooner: if killed before Snakemake has recorded it, a finished training runs again.
    discard(checkpoint)
    tagger = load_tagger(model, read_test_set(documents, folds, fold))
    ranked = RANKINGS.read(rankings)
    rows = [row for k in ks for row in predict_with_heuristic(tagger, ranked, k)]
    PREDICTIONS.write(predictions, rows)
