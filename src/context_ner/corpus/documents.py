from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from pydantic import Field

from context_ner.files.storage import Format

Text = Sequence[Sequence[str]]  # the tokens of each sentence
Span = tuple[int, int]  # a start and an end, of characters or of tokens


@dataclass(frozen=True)
class Sentence:
    tokens: tuple[str, ...]
    tags: tuple[str, ...]
    pos: tuple[str, ...] = ()  # parts of speech; empty where the corpus has none
    # In raw text, the start and end of each stretch of tokens in a script that has no spaces.
    unspaced: Annotated[tuple[Span, ...], Field(exclude=True)] = ()


@dataclass(frozen=True)
class Document:
    name: str
    sentences: tuple[Sentence, ...]
    # Its file marks sentences, so that a single one is not split by rule.
    is_split: Annotated[bool, Field(exclude=True)] = field(default=False, compare=False)
    # How many of its file's spans reading had to leave out or adjust, by what it did to them.
    adjusted: Annotated[Mapping[str, int], Field(exclude=True)] = field(
        default_factory=dict, compare=False
    )


def tokens_of(*documents: Document) -> tuple[str, ...]:
    return tuple(token for d in documents for sentence in d.sentences for token in sentence.tokens)


DOCUMENTS = Format("documents", 1, list[Document])


def named_after(
    path: Path, documents: Sequence[Sequence[Sentence]], is_split: bool = False
) -> list[Document]:
    """A file's documents, numbered if it has several."""
    is_split = is_split or any(len(sentences) > 1 for sentences in documents)
    return [
        Document(path.stem + f"-{number}" * (len(documents) > 1), tuple(sentences), is_split)
        for number, sentences in enumerate(documents, start=1)
    ]
