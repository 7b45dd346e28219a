"""Computes how much F1 each kind of context gains on each corpus that we studied.

The three kinds are local context, retrieved context and pooling. Pooling averages the model's
probabilities over all mentions of a name. The gains come from the results that ship with the
project.
"""

from dataclasses import astuple
from pathlib import Path

import pandas as pd

from context_ner.bundle import REFERENCE
from context_ner.evaluation.bootstrap import Bootstrap
from context_ner.evaluation.selection import POOLING, ways_to_give_context, without_context
from context_ner.files.tables import read_table

CORPORA = {
    "best": "{} first chapters",
    "french": "{} French novels",
    "moby_dick": "Moby Dick",
    "wikigold": "{} Wikipedia articles",
    "ncbi": "{} medical abstracts",
    "filings": "{} loan agreements",
}
KINDS = {"passage": "Local context", "concordance": "Retrieved context", POOLING: "Pooling"}


def shipped_counts() -> list[Path]:
    return [file for study in CORPORA if (file := REFERENCE / study / "counts.csv").is_file()]


def gains_by_corpus(counts: list[Path]) -> pd.DataFrame:
    rows = []
    for file in counts:
        study, bootstrap = file.parent.name, Bootstrap(read_table(file))
        alone = bootstrap.score(without_context(bootstrap.cells))
        corpus = CORPORA[study].format(bootstrap.books)
        for name, cell in ways_to_give_context(bootstrap.cells).items():
            gain = bootstrap.interval(bootstrap.score(cell) - alone)
            rows.append((study, corpus, alone[0], KINDS[name], *astuple(gain)))
    columns = ["study", "corpus", "f1_alone", "context", "gain", "gain_low", "gain_high"]
    return pd.DataFrame(rows, columns=columns)
