from pathlib import Path

from context_ner.figures.histograms import draw_distances
from context_ner.figures.style import save
from context_ner.tables import read_table


def main(
    distances: Path, heuristics: list[str], prefix: str, source: str, png: Path, pdf: Path
) -> None:
    save(draw_distances(read_table(distances), heuristics, prefix, source), png, pdf)
