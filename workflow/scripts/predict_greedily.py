from pathlib import Path

from context_ner.corpus.folds import read_test_set
from context_ner.prediction.oracle import SEARCHES, predict_greedily
from context_ner.prediction.schemes import TYPES
from context_ner.prediction.tagger import PREDICTIONS
from context_ner.runner import keys
from context_ner.runner.job import run_job


def main(
    model: Path,
    documents: Path,
    folds: Path,
    oracle: Path,
    searches: Path,
    fold: int,
    ks: list[int],
    skim: bool,
    bfloat16: bool,
    max_wordpieces: int | None,
    version: str,
    checkpoint: Path,
    predictions: Path,
    types: Path | None = None,
) -> None:
    from context_ner.model.inference import load_tagger

    books = read_test_set(documents, folds, fold)
    mapped = TYPES.read(types) if types else None
    tagger = load_tagger(model, books, skim, bfloat16, checkpoint, version, mapped, max_wordpieces)
    tagger.remember(PREDICTIONS.read(oracle))
    rows = predict_greedily(tagger, books, SEARCHES.read(searches), ks)
    PREDICTIONS.write(predictions, [*tagger.predict_alone(), *rows])


if __name__ == "__main__":
    run_job(main, key=keys.of_prediction)
