from collections import Counter
from pathlib import Path

import pandas as pd

from context_ner.oracle import SEARCHES
from context_ner.tables import write_table


def main(searches: list[Path], heuristics: list[str], distances: Path) -> None:
    picks = Counter(
        (heuristic, abs(pick - search.sentence))
        for heuristic, path in zip(heuristics, searches, strict=True)
        for search in SEARCHES.read(path)
        for pick in search.best(1)
    )
    rows = sorted((*key, count) for key, count in picks.items())
    write_table(distances, pd.DataFrame(rows, columns=["heuristic", "distance", "picks"]))
