from collections.abc import Iterable
from dataclasses import replace

from context_ner.documents import Document
from context_ner.flags import Flag
from context_ner.tags import continues


def apply_flags(document: Document, flags: Iterable[Flag]) -> Document:
    tags = [list(sentence.tags) for sentence in document.sentences]
    for flag in flags:
        if flag.document == document.name:
            _retag(tags[flag.sentence], flag)
    sentences = zip(document.sentences, tags, strict=True)
    return replace(document, sentences=tuple(replace(s, tags=tuple(new)) for s, new in sentences))


def _retag(tags: list[str], flag: Flag) -> None:
    for index in range(flag.start, flag.end):
        prefix = "B" if index == flag.start else "I"
        tags[index] = "O" if flag.proposed == "O" else f"{prefix}-{flag.proposed}"
    # A neighbour that opens with I would otherwise become part of the new entity.
    if flag.end < len(tags) and continues(tags[flag.end - 1], tags[flag.end]):
        tags[flag.end] = f"B-{flag.proposed}"
