from pathlib import Path

from context_ner.documents import DOCUMENTS
from context_ner.figures.histograms import draw_lengths
from context_ner.figures.style import save


def main(documents: Path, prefix: str, source: str, png: Path, pdf: Path) -> None:
    lengths = [len(document.sentences) for document in DOCUMENTS.read(documents)]
    save(draw_lengths(lengths, prefix, source), png, pdf)
