"""Scores candidates for the best method. They train on folds 2 to 4, and are scored on 0 and 1."""

import argparse
import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from context_ner.corpus.documents import DOCUMENTS, Document
from context_ner.corpus.folds import FOLDS
from context_ner.evaluation.bootstrap import Bootstrap
from context_ner.evaluation.counting import TOTALS, count_mentions
from context_ner.files.storage import atomic
from context_ner.files.tables import read_table, write_table
from context_ner.model.inference import load_tagger
from context_ner.model.loading import fetch_encoder
from context_ner.model.recipe import Recipe
from context_ner.model.training import train
from context_ner.prediction.decoding import Tags, as_array, best_paths, pool
from context_ner.prediction.tagger import PREDICTIONS, Prediction, predict_with_heuristic
from context_ner.retrieval.heuristics import DEPTH
from context_ner.retrieval.rankings import Context, context_at, retrieve

VALIDATION_FOLDS = (0, 1)
LABELS = ("O", "B-LOC", "I-LOC", "B-ORG", "I-ORG", "B-PER", "I-PER")
LIGHT = Recipe(2, 16, 5e-5, "linear", shuffle=True, nameless_share=0.2)
# Two packed inputs hold about as many wordpieces as sixteen sentences.
PACKED = replace(LIGHT, epochs=1, batch_size=2, packed=True)
LARGE = "dslim/bert-large-NER@6fe43d9ec0bba0f67e367ecd74399216fc409c7f"


@dataclass(frozen=True)
class Candidate:
    recipe: Recipe = PACKED
    heuristics: tuple[str, ...] = ("passage", "concordance")  # an epoch has each one's inputs
    encoder: str = "dslim/bert-base-NER@d1a3e8f13f8c3566299d95fcfc9a8d2382a9affc"
    seed: int = 0


MODELS = {
    "light": Candidate(LIGHT, ("none",)),
    "packed": Candidate(),
    "passages_only": Candidate(heuristics=("passage", "passage")),
    "longer": Candidate(replace(PACKED, epochs=2)),
    "second_seed": Candidate(seed=1),
    "large": Candidate(replace(PACKED, learning_rate=2e-5), encoder=LARGE),
}


def train_candidate(candidate: Candidate, books: Sequence[Document], folder: Path) -> None:
    copies: list[Document] = []
    contexts: dict[str, list[Context]] = {}
    for heuristic in candidate.heuristics:
        for book in books:
            copy = replace(book, name=str(len(copies)))
            [rankings] = retrieve([copy], heuristic, seed=0, run=0).values()
            contexts[copy.name] = [context_at(ranking, DEPTH) for ranking in rankings]
            copies.append(copy)
    with TemporaryDirectory() as encoder:
        fetch_encoder(candidate.encoder, Path(encoder))
        train(Path(encoder), copies, contexts, candidate.recipe, candidate.seed)[0].save(folder)


class Search:
    """Keeps models and their predictions in a folder, so that each is made once."""

    def __init__(self, split: Path, folder: Path) -> None:
        self.folder = folder
        self.fold_of = FOLDS.read(split / "folds.json")
        books = DOCUMENTS.read(split / "documents.json")
        self.training = [b for b in books if self.fold_of[b.name] not in VALIDATION_FOLDS]
        self.validation = [b for b in books if self.fold_of[b.name] in VALIDATION_FOLDS]

    def count(self, method: str) -> pd.DataFrame:
        names, _, decoding = method.partition(",")
        voters = [self.predictions(*voter.split(".")) for voter in names.split("+")]
        counts = []
        for book in self.validation:
            counted = count_mentions(book, vote(book, voters, decoding or "joined"), seen=())
            counts.append(counted.assign(method=method, fold=self.fold_of[book.name]))
        by_book = pd.concat(counts).groupby(["method", "fold", "document"], as_index=False)
        return by_book[TOTALS].sum()

    def predictions(self, model: str, heuristic: str) -> list[Prediction]:
        if not (self.folder / model).exists():
            with atomic(self.folder / model) as scratch:
                train_candidate(MODELS[model], self.training, scratch)
        if not (file := self.folder / f"{model}.{heuristic}.json").exists():
            tagger = load_tagger(self.folder / model, self.validation, skim=True, bfloat16=True)
            rankings = retrieve(self.validation, heuristic, seed=0, run=0)
            PREDICTIONS.write(file, predict_with_heuristic(tagger, rankings, DEPTH))
        return PREDICTIONS.read(file)


def vote(book: Document, voters: Sequence[Sequence[Prediction]], decoding: str) -> list[Tags]:
    """Decodes the pooled mean of the voters' probabilities."""
    by_sentence = zip(
        *([p for p in each if p.document == book.name] for each in voters), strict=True
    )
    means = [np.mean([as_array(p.probabilities, LABELS) for p in ps], axis=0) for ps in by_sentence]
    return best_paths(pool([s.tokens for s in book.sentences], means, LABELS), LABELS, decoding)


def print_gains(counts: pd.DataFrame, baseline: str) -> None:
    cells = counts.rename(columns={"method": "heuristic"}).assign(mode="", k=0, decoding="", run=0)
    both = Bootstrap(cells)
    folds = [Bootstrap(cells[cells["fold"] == fold]) for fold in VALIDATION_FOLDS]
    f1 = {cell.heuristic: both.score(cell) for cell in both.cells}
    print(f"F1 (by fold), and the gain over {baseline} with its 95% interval")
    for cell in both.cells:
        gain = both.interval(f1[cell.heuristic] - f1[baseline])
        by_fold = ", ".join(f"{fold.score(cell)[0]:.2f}" for fold in folds)
        print(
            f"{f1[cell.heuristic][0]:.2f} ({by_fold})  "
            f"{gain.effect:+.2f} ({gain.low:+.2f} to {gain.high:+.2f})  {cell.heuristic}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=Path, help="a CSV file to read, and to add the methods to")
    parser.add_argument("methods", nargs="*", help="MODEL.HEURISTIC[+ others, to vote][,merged]")
    parser.add_argument("--against", default="light.none", metavar="METHOD", help="as printed")
    parser.add_argument("--split", type=Path, default=Path("results/best/split"))
    parser.add_argument("--folder", type=Path, default=Path("results/search"))
    arguments = parser.parse_intermixed_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("context_ner").setLevel(logging.INFO)
    tables = [read_table(arguments.counts)] if arguments.counts.exists() else []
    for method in dict.fromkeys([arguments.against, *arguments.methods]):
        if not any(method in set(table["method"]) for table in tables):
            tables.append(Search(arguments.split, arguments.folder).count(method))
            write_table(arguments.counts, pd.concat(tables))
    print_gains(pd.concat(tables), arguments.against)


if __name__ == "__main__":
    main()
