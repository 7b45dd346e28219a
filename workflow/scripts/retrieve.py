from pathlib import Path
from typing import Any

from context_ner.corpus.documents import DOCUMENTS
from context_ner.retrieval.rankings import RANKINGS, retrieve
from context_ner.runner.job import run_job


def main(
    documents: Path,
    heuristic: str,
    seed: int,
    run: int,
    parameters: dict[str, Any],
    reach: int | None,
    rankings: Path,
) -> None:
    books = DOCUMENTS.read(documents)
    RANKINGS.write(rankings, retrieve(books, heuristic, seed, run, parameters, reach))


if __name__ == "__main__":
    run_job(main)
