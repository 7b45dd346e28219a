"""A corpus on disk: one CoNLL file or a folder of them."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from context_ner.conll import read_conll
from context_ner.documents import Document
from context_ner.errors import UserError
from context_ner.tags import find_entities

CONLL_SUFFIXES = (".conll", ".bio", ".iob", ".gs")


def find_conll_files(path: Path) -> list[Path]:
    if not path.exists():
        raise UserError(f"{path}: there is no such file or folder.")
    if not path.is_dir():
        return [path]
    files = sorted(
        file
        for file in path.iterdir()
        if file.suffix.lower() in CONLL_SUFFIXES and not file.name.startswith(".")
    )
    if not files:
        raise UserError(f"{path}: no file in this folder ends in {', '.join(CONLL_SUFFIXES)}.")
    return files


def read_corpus(path: Path) -> list[Document]:
    documents: list[Document] = []
    origins: dict[str, Path] = {}
    for file in find_conll_files(path):
        for document in read_conll(file):
            # Names become file names, and some file systems ignore case.
            other = origins.setdefault(document.name.casefold(), file)
            if other != file:
                raise UserError(
                    f"{other} and {file} both give a document named {document.name}. Rename one."
                )
            documents.append(document)
    return sorted(documents, key=lambda document: document.name)


def describe(documents: Sequence[Document]) -> dict[str, int | dict[str, int]]:
    sentences = [sentence for document in documents for sentence in document.sentences]
    types = Counter(entity.type for s in sentences for entity in find_entities(s.tags))
    return {
        "documents": len(documents),
        "sentences": len(sentences),
        "tokens": sum(len(sentence.tokens) for sentence in sentences),
        "entities": dict(types.most_common()),
    }
