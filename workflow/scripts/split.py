from pathlib import Path

from context_ner.corpus import read_corpus
from context_ner.documents import DOCUMENTS
from context_ner.splitting import split_sentences


def main(corrected: Path, documents: Path) -> None:
    DOCUMENTS.write(documents, [split_sentences(document) for document in read_corpus(corrected)])
