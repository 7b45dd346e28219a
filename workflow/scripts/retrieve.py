"""Uses one heuristic to rank the possible context sentences for each sentence of the corpus."""

from pathlib import Path
from typing import Any

from context_ner.corpus.documents import DOCUMENTS
from context_ner.retrieval.plugins import import_unchanged, wants_the_model
from context_ner.retrieval.rankings import RANKINGS, retrieve
from context_ner.runner.job import run_job


def main(
    documents: Path,
    heuristic: str,
    code: str | None,
    seed: int,
    run: int,
    parameters: dict[str, Any],
    reach: int | None,
    rankings: Path,
) -> None:
    if code and not wants_the_model(heuristic):
        import_unchanged(heuristic, code)
    books = DOCUMENTS.read(documents)
    RANKINGS.write(rankings, retrieve(books, heuristic, seed, run, parameters, reach))


if __name__ == "__main__":
    run_job(main)
