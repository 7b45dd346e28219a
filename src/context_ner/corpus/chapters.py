"""Joins a folder of chapter files into one document."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from context_ner.corpus.documents import Document
from context_ner.corpus.sentences import with_sentence_breaks
from context_ner.errors import UserError
from context_ner.files.text import LONG_DOCUMENT, MAX_DOCUMENT_TOKENS


def in_numeric_order(files: Sequence[Path]) -> list[Path]:
    """Sort files by the numbers in their names, so that `prologue_0` precedes `chapter_1`."""
    numbered: dict[tuple[int, ...], Path] = {}
    for file in files:
        numbers = tuple(map(int, re.findall(r"\d+", file.stem)))
        if not numbers and len(files) > 1:
            raise UserError(
                f"{file}: its name has no number to give its place among the chapters. "
                "Rename it, as in chapter_1."
            )
        other = numbered.setdefault(numbers, file)
        if other != file:
            raise UserError(f"{other} and {file} are numbered alike. Rename one.")
    return [numbered[numbers] for numbers in sorted(numbered)]


def join(name: str, chapters: Sequence[Document]) -> Document:
    sentences = [s for chapter in chapters for s in with_sentence_breaks(chapter).sentences]
    if sum(len(sentence.tokens) for sentence in sentences) > MAX_DOCUMENT_TOKENS:
        raise UserError(f"{name}: {LONG_DOCUMENT}")
    if len({bool(sentence.pos) for sentence in sentences}) > 1:
        raise UserError(f"{name}: only some chapters have parts of speech. Give all or none.")
    adjusted = sum((Counter(chapter.adjusted) for chapter in chapters), Counter[str]())
    return Document(name, tuple(sentences), is_split=True, adjusted=adjusted)
