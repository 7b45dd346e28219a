"""Tabulates how many wordpieces a ready model reads with each heuristic and each k.

A ready model is a NER model that is already trained, and that the workflow only tests. A heuristic
is a rule for picking context sentences, and k is the number of those sentences.
"""

from pathlib import Path

import pandas as pd

from context_ner.files.tables import read_table, write_table
from context_ner.runner.job import run_job


def main(parts: list[Path], heuristics: list[str], table: Path) -> None:
    named = (
        read_table(part).assign(heuristic=h) for part, h in zip(parts, heuristics, strict=True)
    )
    write_table(table, pd.concat(named)[["heuristic", "k", "wordpieces"]])


if __name__ == "__main__":
    run_job(main)
