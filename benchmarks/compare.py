"""Times one slice of the paper's corpus through the product and through the published protocol."""

import argparse
import os
import shutil
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import mean

import pandas as pd
from published_protocol import Protocol

from context_ner.corpus.documents import Document
from context_ner.model.loading import fetch_encoder
from context_ner.model.recipe import Recipe
from context_ner.prediction.tagger import PREDICTIONS
from context_ner.seeds import derive_seed
from context_ner.study.config import Training
from studies import job_costs, paper_corpus, run_study, write_corpus

HEURISTICS = ["bm25", "samenoun"]
KS = [1, 2, 3, 4, 5, 6]
CANDIDATES = 16
TRAINING = Training(
    k=KS,
    shared_on=[],
    epochs=2,
    batch_size=8,
    learning_rate=2e-4,
    schedule="constant",
    shuffle=False,
    nameless_share=1,
    packed=False,
)
BOOKS = 5  # four to train on and one to test, as in a fold of the paper
EVALUATION = "{heuristic}/fold0/run0/{mode}_k1-2-3-4-5-6"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--encoder", default="sentence-transformers/all-MiniLM-L6-v2")
    parser.add_argument("--sentences", type=int, default=90, help="from the start of each book")
    arguments = parser.parse_args()
    os.environ["CUDA_VISIBLE_DEVICES"] = ""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        books = typical_slice(paper_corpus(folder / "download"), arguments.sentences)
        fetch_encoder(arguments.encoder, folder / "encoder")
        print(f"{arguments.sentences} sentences each of {', '.join(b.name for b in books)}")
        product = time_product(folder, write_corpus(folder / "corpus", books))
        baseline = time_baseline(folder / "results/bench")
    print(f"speedup: {baseline / product:.1f}")


def typical_slice(books: list[Document], sentences: int) -> list[Document]:
    """The openings whose sentences are nearest in length to the whole corpus's."""

    def mean_length(*of: Document) -> float:
        return mean(len(sentence.tokens) for book in of for sentence in book.sentences)

    typical = mean_length(*books)
    openings = [replace(book, sentences=book.sentences[:sentences]) for book in books]
    return sorted(openings, key=lambda book: abs(mean_length(book) - typical))[:BOOKS]


def time_product(folder: Path, corpus: str) -> float:
    run = partial(
        run_study,
        folder,
        corpus=corpus,
        encoder=str(folder / "encoder"),
        heuristics=HEURISTICS,
        oracles=HEURISTICS,
        k=KS,
        candidates=CANDIDATES,
        folds=BOOKS,
        training=TRAINING.model_dump(),
    )
    shared = ["downloads/encoder", "split/folds.json"]
    shared += [f"rankings/{heuristic}/run0.json" for heuristic in HEURISTICS]
    seconds = run(f"results/bench/{name}" for name in shared)
    print(f"the encoder, folds and rankings that both sides start from: {seconds:.0f} s")
    shutil.rmtree(folder / "results/bench/logs")
    print("Running the product...", flush=True)
    names = (EVALUATION.format(heuristic=heuristic, mode="oracle") for heuristic in HEURISTICS)
    seconds = run(f"results/bench/predictions/{name}.json" for name in names)
    print(job_costs(folder).round(1))
    print(f"product: {seconds:.0f} s by the clock, with one-thread jobs side by side\n", flush=True)
    return seconds


def time_baseline(results: Path) -> float:
    rows, agreeing, compared = [], 0, 0
    for heuristic in HEURISTICS:
        protocol = Protocol(results, heuristic)
        for mode in ("plain", "oracle"):
            print(f"Running the baseline: {heuristic}, {mode}...", flush=True)
            with protocol.stage("train"):
                protocol.train(
                    Recipe(**TRAINING.recipe), KS, derive_seed(0, "train", heuristic, 0, 0)
                )
            with protocol.stage("predict" if mode == "plain" else "predict_with_oracle"):
                tagged = {
                    k: protocol.predict(k)
                    if mode == "plain"
                    else protocol.predict_with_oracle(k, CANDIDATES)
                    for k in KS
                }
            name = EVALUATION.format(heuristic=heuristic, mode=mode)
            stored = PREDICTIONS.read(results / f"predictions/{name}.json")
            for ours in (each for each in stored if each.k):
                query = ours.document, ours.sentence, ours.context
                agreeing += tagged[ours.k].get(query) == ours.tags
                compared += 1
        rows += [(name, spent, protocol.peak_mb[name]) for name, spent in protocol.seconds.items()]
    stages = pd.DataFrame(rows, columns=["stage", "seconds", "peak_mb"]).groupby(
        "stage", sort=False
    )
    table = stages.agg({"seconds": "sum", "peak_mb": "max"})
    seconds = float(table["seconds"].sum())
    print(table.round().astype(int))
    print(f"baseline: {seconds:.0f} s by the clock, in one process on all cores")
    print(f"same context and tags from the same weights: {agreeing} of {compared} predictions")
    return seconds


if __name__ == "__main__":
    main()
