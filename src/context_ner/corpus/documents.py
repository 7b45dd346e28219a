from dataclasses import dataclass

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


def is_capitalised(token: str) -> bool:
    return token != token.lower()  # anywhere in the token, for al'Meara and d'Artagnan
