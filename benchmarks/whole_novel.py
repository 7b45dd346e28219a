"""Scores a ready-trained model on Moby Dick, with no context, the chapter and the whole novel."""

import argparse
import logging
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from context_ner.corpus.chapters import in_numeric_order, join
from context_ner.corpus.conll import read_conll
from context_ner.corpus.documents import Document
from context_ner.corpus.reading import find_conll_files
from context_ner.corpus.sentences import split_sentences
from context_ner.evaluation.bootstrap import Bootstrap, Interval, Values
from context_ner.evaluation.counting import count_mentions
from context_ner.files.tables import read_table, write_table
from context_ner.model.pretrained import K, ReadyModel
from context_ner.prediction.decoding import Tags, best_paths, weigh
from context_ner.prediction.inputs import Input
from context_ner.prediction.tagger import Probabilities

# The paper's corpus has no type for GRP and MSC, nor for a public model's MISC, so those become O.
TYPES = {"CHR": "PER", "PER": "PER", "LOC": "LOC", "ORG": "ORG"}
SCOPES = ("chapter", "novel")
METHODS = {  # the heuristic, and whether a name's mentions are pooled
    "pooling": ("none", True),
    "names": ("names", False),
    "names and pooling": ("names", True),
}
PACKED_METHODS = {
    "pooling": ("none", True),
    "passages": ("passage", False),
    "passages and pooling": ("passage", True),
}


class RememberingModel(ReadyModel):
    """Runs each input once, whichever scopes and methods give it."""

    def __init__(self, source: str) -> None:
        super().__init__(source)
        self.known: dict[bytes, Probabilities] = {}

    def _classify(self, inputs: Sequence[Input]) -> Probabilities:
        keys = [item.rows.tobytes() + item.read_at.tobytes() for item in inputs]
        new = {key: item for key, item in zip(keys, inputs, strict=True) if key not in self.known}
        if new:
            ends = np.cumsum([len(item.read_at) for item in new.values()])
            rows = np.split(super()._classify(list(new.values())), ends[:-1])
            self.known.update(zip(new, rows, strict=True))
        return np.concatenate([self.known[key] for key in keys])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=Path, help="a CSV file to make or, if it exists, to read")
    parser.add_argument("--novel", type=Path, help="the folder of CoNLL chapters")
    parser.add_argument("--model", default="dslim/bert-base-NER")
    parser.add_argument("--over", type=Path, help="another model's counts, for a paired comparison")
    arguments = parser.parse_args()
    if arguments.over and not arguments.over.is_file():
        parser.error(f"--over: there is no file {arguments.over}")
    if not arguments.counts.exists():
        if not arguments.novel:
            parser.error(f"to make {arguments.counts}, give --novel")
        logging.basicConfig(format="%(message)s")
        logging.getLogger("context_ner").setLevel(logging.INFO)
        counts = count_all(RememberingModel(arguments.model), read_chapters(arguments.novel))
        write_table(arguments.counts, pd.concat(counts))
    stored = read_table(arguments.counts)
    print_effects(stored)
    if arguments.over:
        print_gains(stored, read_table(arguments.over))


def read_chapters(folder: Path) -> list[Document]:
    files = in_numeric_order(find_conll_files(folder))
    return [split_sentences(chapter) for file in files for chapter in read_conll(file)]


def count_all(model: ReadyModel, chapters: Sequence[Document]) -> Iterator[pd.DataFrame]:
    alone = tag(model, chapters, "chapter", "none", pools=False)
    yield count(chapters, alone).assign(method="none", scope="sentence")
    for method, (heuristic, pools) in (PACKED_METHODS if model.is_packed else METHODS).items():
        for scope in SCOPES:
            tags = tag(model, chapters, scope, heuristic, pools)
            yield count(chapters, tags).assign(method=method, scope=scope)


def tag(
    model: ReadyModel, chapters: Sequence[Document], scope: str, heuristic: str, pools: bool
) -> Iterator[Tags]:
    """Every method has the path search that `tag` uses, so that they differ in context alone."""
    for group in [chapters] if scope == "novel" else [[chapter] for chapter in chapters]:
        # A passage ends with its chapter, so that the scopes differ in pooling alone.
        documents = group if heuristic == "passage" else [join(scope, group)]
        text = [sentence.tokens for chapter in group for sentence in chapter.sentences]
        predictions = [each for part in documents for each in model.predict(part, heuristic)]
        weights = weigh(text, predictions, "pooled" if pools else "plain")
        yield from best_paths(*weights, model.decoding)


def count(chapters: Sequence[Document], tags: Iterator[Tags]) -> pd.DataFrame:
    counts = []
    for chapter in chapters:
        gold = tuple(replace(s, tags=mapped(s.tags)) for s in chapter.sentences)
        predicted = [mapped(next(tags)) for _ in gold]
        counts.append(count_mentions(replace(chapter, sentences=gold), predicted, seen=()))
    return pd.concat(counts)[["document", "type", "gold", "predicted", "correct"]]


def mapped(tags: Tags) -> Tags:
    return tuple(tag[:2] + TYPES[tag[2:]] if tag[2:] in TYPES else "O" for tag in tags)


def score(counts: pd.DataFrame) -> tuple[Bootstrap, dict[tuple[str, str], Values]]:
    """F1 by method and scope. Any counts of the same chapters get the same resamples."""
    cells = counts.rename(columns={"method": "heuristic", "scope": "mode"})
    bootstrap = Bootstrap(cells.assign(k=K, decoding="joined", fold=0, run=0))
    return bootstrap, {(c.heuristic, c.mode): bootstrap.score(c) for c in bootstrap.cells}


def print_effects(counts: pd.DataFrame) -> None:
    bootstrap, f1 = score(counts)
    alone = f1["none", "sentence"]
    print(f"F1, with 95% intervals over {bootstrap.books} chapters. No context: {alone[0]:.2f}")
    for method in counts.loc[counts["method"] != "none", "method"].unique():
        chapter, novel = (f1[method, scope] for scope in SCOPES)
        print(f"{method}: chapter {chapter[0]:.2f}, novel {novel[0]:.2f}")
        print_gain("chapter - none", bootstrap.interval(chapter - alone))
        print_gain("novel - none", bootstrap.interval(novel - alone))
        print_gain("novel - chapter", bootstrap.interval(novel - chapter))


def print_gains(counts: pd.DataFrame, other: pd.DataFrame) -> None:
    bootstrap, f1 = score(counts)
    baseline = score(other)[1]["pooling", "novel"]
    print(f"Over the other model with the novel's pooling, which scores {baseline[0]:.2f}:")
    for cell, values in f1.items():
        print_gain(", ".join(cell), bootstrap.interval(values - baseline))


def print_gain(name: str, gain: Interval) -> None:
    print(f"  {name}: {gain.effect:+.2f} ({gain.low:+.2f} to {gain.high:+.2f})")


if __name__ == "__main__":
    main()
