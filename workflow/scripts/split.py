from pathlib import Path

from context_ner.corpus.documents import DOCUMENTS
from context_ner.corpus.reading import read_corpus
from context_ner.corpus.sentences import split_sentences
from context_ner.runner.job import run_job


def main(corrected: Path, documents: Path) -> None:
    DOCUMENTS.write(documents, [split_sentences(document) for document in read_corpus(corrected)])


if __name__ == "__main__":
    run_job(main)
