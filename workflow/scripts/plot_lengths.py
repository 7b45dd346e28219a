from pathlib import Path

from context_ner.figures.captions import Caption
from context_ner.figures.histograms import draw_lengths
from context_ner.figures.style import save
from context_ner.tables import read_table


def main(lengths: Path, caption: Caption, png: Path, pdf: Path) -> None:
    save(draw_lengths(read_table(lengths), caption), png, pdf)
