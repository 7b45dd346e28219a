from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from context_ner.files.storage import Format


@dataclass(frozen=True)
class Sentence:
    tokens: tuple[str, ...]
    tags: tuple[str, ...]
    pos: tuple[str, ...] = ()  # parts of speech; empty where the corpus has none


@dataclass(frozen=True)
class Document:
    name: str
    sentences: tuple[Sentence, ...]


DOCUMENTS = Format("documents", 1, list[Document])


def named_after(path: Path, documents: Sequence[Sequence[Sentence]]) -> list[Document]:
    """A file's documents, numbered if it has several."""
    return [
        Document(path.stem if len(documents) == 1 else f"{path.stem}-{number}", tuple(sentences))
        for number, sentences in enumerate(documents, start=1)
    ]
