from pathlib import Path

from context_ner.corpus.folds import read_test_set
from context_ner.prediction.consulting import Plugin, consult
from context_ner.prediction.oracle import SEARCHES, predict_with_oracle, start_searches
from context_ner.prediction.schemes import TYPES
from context_ner.prediction.tagger import PREDICTIONS
from context_ner.recognizer import Method, Recognizer
from context_ner.recognizer.method import ModelOptions
from context_ner.retrieval.plugins import import_unchanged
from context_ner.retrieval.rankings import RANKINGS
from context_ner.runner import keys
from context_ner.runner.job import run_job


def main(
    model: Path,
    documents: Path,
    folds: Path,
    rankings: Path,
    plain: Path,
    fold: int,
    ks: list[int],
    skim: bool,
    bfloat16: bool,
    max_wordpieces: int | None,
    candidates: int,
    is_scored: bool,
    version: str,
    checkpoint: Path,
    predictions: Path,
    helpful: Path,
    searches: Path,
    heuristic: str,
    run: int,
    plugin: Plugin | None = None,
    types: Path | None = None,
    earlier_searches: Path | None = None,
) -> None:
    if plugin:
        import_unchanged(heuristic, plugin.code)
    books = read_test_set(documents, folds, fold)
    options = ModelOptions(bfloat16, max_wordpieces, TYPES.read(types) if types else None)
    tagger = Recognizer(model, Method(skim=skim), options).tagger_for(books, checkpoint, version)
    tagger.remember(PREDICTIONS.read(plain))
    if earlier_searches:
        state = SEARCHES.read(earlier_searches)
    else:
        ranked = RANKINGS.read(rankings)
        if plugin:  # `names` and `reranker` have their candidates there already
            ranked, _ = consult(heuristic, tagger, books, ranked, candidates, plugin, run)
        state = start_searches(tagger, books, ranked, candidates, is_scored)
    for path, only_helpful in ((predictions, False), (helpful, True)):
        rows = [
            row for k in ks for row in predict_with_oracle(tagger, books, state, k, only_helpful)
        ]
        PREDICTIONS.write(path, [*tagger.predict_alone(), *rows])
    SEARCHES.write(searches, state)


if __name__ == "__main__":
    run_job(main, key=keys.of_prediction)
