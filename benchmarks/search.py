"""Scores candidates for the best method. They train on folds 2 to 4, and are scored on 0 and 1."""

import argparse
import logging
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from candidates import LABELS, Candidate, read, train_candidate

from context_ner.corpus.documents import DOCUMENTS, Document
from context_ner.corpus.folds import FOLDS
from context_ner.evaluation.bootstrap import Bootstrap
from context_ner.evaluation.counting import TOTALS, count_mentions
from context_ner.files.storage import atomic
from context_ner.files.tables import read_table, write_table
from context_ner.model.encoder import Encoder
from context_ner.prediction.decoding import best_paths, pool
from context_ner.prediction.tagger import NEGLIGIBLE, Probabilities

VALIDATION_FOLDS = (0, 1)
BOTH = ("passages", "concordances")
MODELS = {
    "released": Candidate(),
    "packed": Candidate(BOTH, keeps_head=True),
    "swapped": Candidate(BOTH, keeps_head=True, swapped=0.5),
    "new_head": Candidate(BOTH),
    "passages_only": Candidate(("passages",) * 2, keeps_head=True),
    "longer": Candidate(BOTH * 2, keeps_head=True, swapped=0.5),
    "second_seed": Candidate(BOTH, keeps_head=True, seed=1),
    "large": Candidate(BOTH, keeps_head=True, encoder="dslim/bert-large-NER"),
}
RELEASED_METHOD = "released.sentences.last"


class Reading(NamedTuple):
    model: str
    view: str
    pieces: str  # first, last or mean


class Search:
    """Keeps models and their probabilities in a folder, so that each is made once."""

    def __init__(self, split: Path, folder: Path) -> None:
        self.folder = folder
        self.books = DOCUMENTS.read(split / "documents.json")
        self.fold_of = FOLDS.read(split / "folds.json")

    @cached_property
    def validation(self) -> list[Document]:
        return [book for book in self.books if self.fold_of[book.name] in VALIDATION_FOLDS]

    def count(self, method: str) -> pd.DataFrame:
        stored = [np.load(self._probabilities(Reading(*r.split(".")))) for r in method.split("+")]
        counts = []
        for book in self.validation:
            rows = np.mean([each[book.name] for each in stored], axis=0, dtype=float)
            counted = count_mentions(book, _joined(book, rows), seen=())
            counts.append(counted.assign(method=method, fold=self.fold_of[book.name]))
        by_book = pd.concat(counts).groupby(["method", "fold", "document"], as_index=False)
        return by_book[TOTALS].sum()

    def _probabilities(self, reading: Reading) -> Path:
        def file(pieces: str) -> Path:
            return self.folder / f"{reading.model}.{reading.view}.{pieces}.npz"

        if not file(reading.pieces).exists():
            encoder = Encoder(self._model(reading.model))
            encoder.move_to_best_device()
            encoder.round_for_prediction()
            found = [read(encoder, book, reading.view) for book in self.validation]
            for pieces in found[0]:
                by_book = {b.name: f[pieces] for b, f in zip(self.validation, found, strict=True)}
                with atomic(file(pieces)) as scratch, scratch.open("wb") as opened:
                    np.savez(opened, allow_pickle=False, **by_book)
        return file(reading.pieces)

    def _model(self, name: str) -> Path:
        if not (self.folder / name).exists():
            training = [book for book in self.books if book not in self.validation]
            with atomic(self.folder / name) as scratch:
                train_candidate(MODELS[name], training, scratch)
        return self.folder / name


def _joined(book: Document, rows: Probabilities) -> Sequence[tuple[str, ...]]:
    text = [sentence.tokens for sentence in book.sentences]
    sentences = np.split(rows.clip(min=NEGLIGIBLE / 10), np.cumsum(list(map(len, text)))[:-1])
    return best_paths(pool(text, sentences, LABELS), LABELS, "joined")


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
    parser.add_argument("methods", nargs="*", help="MODEL.VIEW.PIECES; join several by + to vote")
    parser.add_argument("--against", default=RELEASED_METHOD, metavar="METHOD")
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
