from pathlib import Path

from context_ner.corpus.folds import read_test_set
from context_ner.files.storage import write_text
from context_ner.prediction.consulting import Plugin, consult
from context_ner.prediction.schemes import TYPES
from context_ner.prediction.tagger import PREDICTIONS, Query, predict_with_heuristic
from context_ner.recognizer import Method, Recognizer
from context_ner.recognizer.method import ModelOptions
from context_ner.retrieval.heuristics import DEPTH
from context_ner.retrieval.plugins import import_unchanged
from context_ner.retrieval.rankings import RANKINGS
from context_ner.runner import keys
from context_ner.runner.job import run_job
from context_ner.study.grid import reach_of


def main(
    model: Path,
    documents: Path,
    folds: Path,
    rankings: Path,
    heuristic: str,
    mode: str,
    fold: int,
    ks: list[int],
    skim: bool,
    bfloat16: bool,
    max_wordpieces: int | None,
    version: str,
    checkpoint: Path,
    predictions: Path,
    run: int,
    candidates: int = DEPTH,
    plugin: Plugin | None = None,
    types: Path | None = None,
    earlier: list[Path] | None = None,
    wordpieces: Path | None = None,
) -> None:
    if plugin:
        import_unchanged(heuristic, plugin.code)
    books = read_test_set(documents, folds, fold)
    options = ModelOptions(bfloat16, max_wordpieces, TYPES.read(types) if types else None)
    tagger = Recognizer(model, Method(skim=skim), options).tagger_for(books, checkpoint, version)
    for file in earlier or ():
        tagger.remember(PREDICTIONS.read(file))
    ranked, asked = RANKINGS.read(rankings), set[Query]()
    if mode != "other_seed":
        reach = reach_of(mode)
        ranked, asked = consult(heuristic, tagger, books, ranked, candidates, plugin, run, reach)
    if mode == "target_first":
        tagger.put_targets_first()
    by_k = {k: predict_with_heuristic(tagger, ranked, k) for k in sorted({0, *ks})}
    PREDICTIONS.write(predictions, [row for rows in by_k.values() for row in rows])
    if wordpieces:
        read = ({*asked, *((p.document, p.sentence, p.context) for p in by_k[k])} for k in ks)
        lines = (f"{k},{tagger.wordpieces(each)}\n" for k, each in zip(ks, read, strict=True))
        write_text(wordpieces, "".join(["k,wordpieces\n", *lines]))


if __name__ == "__main__":
    run_job(main, key=keys.of_prediction)
