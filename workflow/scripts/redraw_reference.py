from pathlib import Path

from context_ner.report.figures.stored import draw_stored
from context_ner.report.figures.style import save


def main(tables: list[Path], stamp: Path, folder: Path, figure: str, png: Path, pdf: Path) -> None:
    save(draw_stored(figure, folder), png, pdf)
