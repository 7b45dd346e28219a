from pathlib import Path

from context_ner.corpus.documents import DOCUMENTS
from context_ner.retrieval.rankings import RANKINGS, retrieve


def main(documents: Path, heuristic: str, seed: int, run: int, rankings: Path) -> None:
    RANKINGS.write(rankings, retrieve(DOCUMENTS.read(documents), heuristic, seed, run))
