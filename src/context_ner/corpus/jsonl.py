"""Reads a corpus as Hugging Face datasets export it: a JSON object for each sentence."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from context_ner.corpus.documents import Document, Sentence, named_after
from context_ner.corpus.line_errors import EMPTY_TOKEN, NUMBERS_FOR_TAGS, refuse, tag_errors
from context_ner.corpus.options import Reading
from context_ner.corpus.tags import all_to_bio, name_of_tag
from context_ner.errors import UserError
from context_ner.files.text import (
    LONG_DOCUMENT,
    LONG_TOKEN,
    MAX_DOCUMENT_TOKENS,
    MAX_TOKEN_CHARACTERS,
    read_lines,
)

JSONL_SUFFIXES = (".jsonl", ".json")
TOKEN_FIELDS = ("tokens", "words")
TAG_FIELDS = ("ner_tags", "ner", "tags", "labels")
DOCUMENT_FIELDS = ("document_id", "doc_id")  # where its value changes, a document starts


def read_jsonl(path: Path, reading: Reading) -> list[Document]:
    documents: list[list[tuple[int, list[str], list[str]]]] = []
    previous, length = None, 0
    for number, line in enumerate(read_lines(path), start=1):
        if not line.strip():
            continue
        try:
            record = _record(line)
            tokens, tags = _tokens_and_tags(record, reading)
        except UserError as error:  # a program wrote the file, so the other lines will be alike
            raise UserError(f"{path}:{number}: {error}") from error
        name = [record.get(field) for field in DOCUMENT_FIELDS]
        if tokens and name != previous:
            documents.append([])
            previous, length = name, 0
        if (length := length + len(tokens)) > MAX_DOCUMENT_TOKENS:
            raise UserError(f"{path}:{number}: {LONG_DOCUMENT}")
        if tokens:
            documents[-1].append((number, tokens, tags))
    rows = [row for document in documents for row in document]
    causes = tag_errors({tag for _, _, tags in rows for tag in tags})
    faults = [(number, causes[tag]) for number, _, tags in rows for tag in tags if tag in causes]
    refuse(path, faults if rows else [(1, "the file holds no tokens.")])
    sentences = [[Sentence(tuple(t), all_to_bio(tags)) for _, t, tags in d] for d in documents]
    return named_after(path, sentences)


def _record(line: str) -> dict[str, Any]:
    try:
        record = json.loads(line.removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        raise UserError("the line is not one JSON object. Write an object a line, for a sentence.")
    return record


def _tokens_and_tags(record: dict[str, Any], reading: Reading) -> tuple[list[str], list[str]]:
    tokens = _field(record, "token_column", reading.token_column, TOKEN_FIELDS)
    tags = _field(record, "tag_column", reading.tag_column, TAG_FIELDS)
    if len(tokens) != len(tags):
        raise UserError(f"{len(tokens)} tokens have {len(tags)} tags.")
    tags = [name_of_tag(str(tag), reading.tag_names) for tag in tags]
    if numbers := [tag for tag in tags if tag.isdecimal()]:
        too_few = f"tag_names has no name for the tag {numbers[0]}."
        raise UserError(too_few if reading.tag_names else NUMBERS_FOR_TAGS)
    return list(map(_token, tokens)), tags


def _field(
    record: dict[str, Any], setting: str, name: str | None, usual: Iterable[str]
) -> list[Any]:
    found = [field for field in ([name] if name else usual) if isinstance(record.get(field), list)]
    if len(found) != 1:
        fields = ", ".join(field for field, value in record.items() if isinstance(value, list))
        raise UserError(
            f"set `{setting}` under `reading`, or `check --{setting.replace('_', '-')}`, to one of "
            f"the line's lists: {fields[:300] or 'it has none'}."
        )
    return list(record[found[0]])


def _token(token: object) -> str:
    if not isinstance(token, str) or token.encode(errors="ignore").decode() != token:
        raise UserError(f"the token {token!a:.40} is not text.")
    if len(token) > MAX_TOKEN_CHARACTERS:
        raise UserError(LONG_TOKEN)
    if not (words := token.replace("\0", " ").split()):
        raise UserError(EMPTY_TOKEN)
    return " ".join(words)
