from pathlib import Path

from context_ner.figures.curves import draw_curves
from context_ner.figures.style import save
from context_ner.tables import read_table


def main(
    metrics: Path,
    published: Path | None,
    number: int,
    prefix: str,
    source: str,
    png: Path,
    pdf: Path,
) -> None:
    theirs = read_table(published) if published else None
    save(draw_curves(read_table(metrics), number, prefix, source, theirs), png, pdf)
