from pathlib import Path

from context_ner.corpus.documents import DOCUMENTS
from context_ner.retrieval.rankings import RANKINGS
from context_ner.runner import keys
from context_ner.runner.job import run_job


def main(encoder: Path, documents: Path, reach: int | None, rankings: Path) -> None:
    from context_ner.model.embeddings import SentenceEncoder

    RANKINGS.write(rankings, SentenceEncoder(str(encoder)).rank(DOCUMENTS.read(documents), reach))


if __name__ == "__main__":
    run_job(main, key=keys.of_embeddings)
