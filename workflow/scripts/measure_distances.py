"""Counts how often an oracle's best context sentence lies at each distance from its target.

An oracle uses the gold tags to pick the most helpful context sentences. The target is the sentence
being tagged, and the distance is measured in sentences.
"""

from pathlib import Path

import pandas as pd

from context_ner.files.tables import write_table
from context_ner.prediction.oracle import SEARCHES
from context_ner.runner.job import run_job


def main(heuristics: list[str], distances: Path, searches: tuple[Path, ...] = ()) -> None:
    rows = [
        (heuristic, abs(pick - search.sentence), 1, len(search.best(1, only_helpful=True)))
        for heuristic, path in zip(heuristics, searches, strict=True)
        for search in SEARCHES.read(path)
        for pick in search.best(1)
    ]
    picks = pd.DataFrame(rows, columns=["heuristic", "distance", "picks", "helpful"])
    write_table(distances, picks.groupby(["heuristic", "distance"], as_index=False).sum())


if __name__ == "__main__":
    run_job(main)
