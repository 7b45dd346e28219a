"""Defines the sentences and documents that every corpus format is read into."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

from pydantic import Field

from context_ner.files.storage import Format

Text = Sequence[Sequence[str]]  # The tokens of each sentence.
Span = tuple[int, int]  # A start and an end, counted in characters or in tokens.


@dataclass(frozen=True)
class Sentence:
    tokens: tuple[str, ...]
    tags: tuple[str, ...]
    pos: tuple[str, ...] = ()  # The parts of speech, or nothing if the corpus has none.
    # The start and end of each run of tokens in a script without spaces, such as Chinese. This is
    # filled in only for a sentence that was split from raw text.
    unspaced: Annotated[tuple[Span, ...], Field(exclude=True)] = ()


@dataclass(frozen=True)
class Document:
    name: str
    sentences: tuple[Sentence, ...]
    # True if the file marks the sentence boundaries. If this is False and the document has only one
    # sentence, that sentence is later split by the rules in sentences.py.
    is_split: Annotated[bool, Field(exclude=True)] = field(default=False, compare=False)
    # How many annotated spans were left out or adjusted when the file was read. Each key describes
    # what happened to the spans; marked_text.py defines the keys.
    adjusted: Annotated[Mapping[str, int], Field(exclude=True)] = field(
        default_factory=dict, compare=False
    )


def tokens_of(*documents: Document) -> tuple[str, ...]:
    return tuple(token for d in documents for sentence in d.sentences for token in sentence.tokens)


DOCUMENTS = Format("documents", 1, list[Document])


def named_after(
    path: Path, documents: Sequence[Sequence[Sentence]], is_split: bool = False
) -> list[Document]:
    """Return a file's documents, named after the file and numbered if there are several."""
    is_split = is_split or any(len(sentences) > 1 for sentences in documents)
    named = []
    for number, sentences in enumerate(documents, start=1):
        name = f"{path.stem}-{number}" if len(documents) > 1 else path.stem
        named.append(Document(name, tuple(sentences), is_split))
    return named
