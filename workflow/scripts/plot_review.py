from pathlib import Path

from context_ner.figures.captions import Caption
from context_ner.figures.review_curve import draw_review_curve
from context_ner.figures.style import save
from context_ner.tables import read_table


def main(curve: Path, caption: Caption, png: Path, pdf: Path) -> None:
    save(draw_review_curve(read_table(curve), caption), png, pdf)
