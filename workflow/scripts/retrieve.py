from pathlib import Path

from context_ner.corpus.documents import DOCUMENTS
from context_ner.retrieval.rankings import RANKINGS, retrieve
from context_ner.runner.job import run_job


def main(documents: Path, heuristic: str, seed: int, run: int, rankings: Path) -> None:
    RANKINGS.write(rankings, retrieve(DOCUMENTS.read(documents), heuristic, seed, run))


if __name__ == "__main__":
    run_job(main)
