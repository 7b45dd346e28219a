"""The first study's F1 without context minus the second's, on the books that both scored."""

import argparse
import sys
from pathlib import Path

import pandas as pd

from context_ner.config import BASELINE, DECODINGS
from context_ner.report.bootstrap import BASELINE_CELL, Bootstrap
from context_ner.tables import read_table


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", type=Path, nargs=2, help="each study's counts.csv")
    tables = [read_table(path) for path in parser.parse_args().counts]
    tables = [table[table["heuristic"] == BASELINE] for table in tables]
    folds = set(tables[0]["fold"]) & set(tables[1]["fold"])
    tables = [table[table["fold"].isin(folds)] for table in tables]
    if not folds or books_of(tables[0]) != books_of(tables[1]):
        sys.exit("The studies must share a fold, with the same books in it.")
    # The same books give the same resamples, so the two are paired.
    first, second = map(Bootstrap, tables)
    print(f"{first.books} books, in folds {', '.join(map(str, sorted(folds)))}")
    for cell in (BASELINE_CELL._replace(decoding=name) for name in DECODINGS):
        if cell in first.cells and cell in second.cells:
            ours, theirs = first.score(cell), second.score(cell)
            gain = first.interval(ours - theirs)
            print(
                f"{cell.decoding}: {ours[0]:.2f} - {theirs[0]:.2f} = {gain.effect:+.2f} "
                f"(95% interval {gain.low:+.2f} to {gain.high:+.2f})"
            )


def books_of(counts: pd.DataFrame) -> set[tuple[int, str]]:
    return set(zip(counts["fold"], counts["document"], strict=True))


if __name__ == "__main__":
    main()
