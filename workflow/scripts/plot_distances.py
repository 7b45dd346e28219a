from pathlib import Path

from context_ner.files.tables import read_table
from context_ner.report.figures.captions import Caption
from context_ner.report.figures.histograms import draw_distances
from context_ner.report.figures.style import save
from context_ner.runner.job import run_job


def main(
    distances: Path,
    heuristics: list[str],
    picks: str,
    published: dict[str, float],
    caption: Caption,
    png: Path,
) -> None:
    table = read_table(distances)
    save(draw_distances(table, heuristics, caption, bool(picks), published), png)


if __name__ == "__main__":
    run_job(main)
