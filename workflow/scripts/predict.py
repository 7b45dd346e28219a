from pathlib import Path

from context_ner.corpus.folds import read_test_set
from context_ner.prediction.guided_retrieval import guide
from context_ner.prediction.tagger import PREDICTIONS, predict_with_heuristic
from context_ner.retrieval.heuristics import DEPTH
from context_ner.retrieval.rankings import RANKINGS
from context_ner.runner import keys
from context_ner.runner.job import run_job


def main(
    model: Path,
    documents: Path,
    folds: Path,
    rankings: Path,
    heuristic: str,
    fold: int,
    ks: list[int],
    skim: bool,
    bfloat16: bool,
    version: str,
    checkpoint: Path,
    predictions: Path,
    candidates: int = DEPTH,
) -> None:
    from context_ner.model.inference import load_tagger

    books = read_test_set(documents, folds, fold)
    tagger = load_tagger(model, books, skim, bfloat16, checkpoint, version)
    texts = {book.name: [sentence.tokens for sentence in book.sentences] for book in books}
    ranked = guide(heuristic, tagger, texts, RANKINGS.read(rankings), candidates)
    rows = [row for k in sorted({0, *ks}) for row in predict_with_heuristic(tagger, ranked, k)]
    PREDICTIONS.write(predictions, rows)


if __name__ == "__main__":
    run_job(main, key=keys.of_prediction)
