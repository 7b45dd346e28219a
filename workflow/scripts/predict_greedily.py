from pathlib import Path

from context_ner.corpus.folds import read_test_set
from context_ner.prediction.oracle import SEARCHES, predict_greedily
from context_ner.prediction.schemes import TYPES
from context_ner.prediction.tagger import PREDICTIONS
from context_ner.recognizer import Method, Recognizer
from context_ner.recognizer.method import ModelOptions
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
    books = read_test_set(documents, folds, fold)
    options = ModelOptions(bfloat16, max_wordpieces, TYPES.read(types) if types else None)
    tagger = Recognizer(model, Method(skim=skim), options).tagger_for(books, checkpoint, version)
    tagger.remember(PREDICTIONS.read(oracle))
    rows = predict_greedily(tagger, books, SEARCHES.read(searches), ks)
    PREDICTIONS.write(predictions, [*tagger.predict_alone(), *rows])


if __name__ == "__main__":
    run_job(main, key=keys.of_prediction)
