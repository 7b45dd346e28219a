"""Reads a corpus with a JSON object a line, as datasets and annotation tools export it."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path
from typing import Any

from context_ner.corpus.documents import Document, Sentence, named_after
from context_ner.corpus.line_errors import EMPTY_TOKEN, NUMBERS_FOR_TAGS, refuse, tag_errors
from context_ner.corpus.marked_text import SPAN_FIELDS, marked_sentences, text_of
from context_ner.corpus.options import Reading
from context_ner.corpus.other_formats import refuse_other_formats
from context_ner.corpus.tags import all_to_bio, name_of_tag, with_a_type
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


@dataclass(frozen=True)
class _Line:
    number: int
    document: list[object]
    sentences: list[Sentence]  # with the tags as they are written


def read_jsonl(path: Path, reading: Reading) -> list[Document]:
    lines = list(_read_lines(path, reading))
    tags_by_line = {line.number: {t for s in line.sentences for t in s.tags} for line in lines}
    typed = with_a_type(every := set().union(*tags_by_line.values()))
    causes = tag_errors({typed.get(tag, tag) for tag in every})
    faults = [
        (n, causes[t]) for n, tags in tags_by_line.items() for t in sorted(tags & causes.keys())
    ]
    refuse(path, faults if lines else [(1, "the file holds no tokens.")])
    documents = []
    for document in _by_document(lines):
        sentences, length = [], 0
        for number, sentence in ((line.number, s) for line in document for s in line.sentences):
            if (length := length + len(sentence.tokens)) > MAX_DOCUMENT_TOKENS:
                raise UserError(f"{path}:{number}: {LONG_DOCUMENT}")
            tags = all_to_bio([typed.get(tag, tag) for tag in sentence.tags])
            sentences.append(replace(sentence, tags=tags))
        documents.append(sentences)
    return named_after(path, documents)


def _read_lines(path: Path, reading: Reading) -> Iterator[_Line]:
    refuse_other_formats(path, texts := read_lines(path))
    fields: set[str] = set()
    for number, text in enumerate(texts, start=1):
        try:
            record = _record(text) if text.strip() else None
            # Prodigy also exports the examples that its annotator rejected or skipped.
            if record is None or record.get("answer") in ("reject", "ignore"):
                continue
            sentences = [s for s in _sentences(record, reading) if s.tokens]
        except UserError as error:  # a program wrote the file, so the other lines will be alike
            raise UserError(f"{path}:{number}: {error}") from error
        meta = record["meta"] if isinstance(record.get("meta"), dict) else {}
        if sentences:
            yield _Line(number, [record.get(f, meta.get(f)) for f in DOCUMENT_FIELDS], sentences)
        fields.update(record)
    # Prodigy leaves out an empty list of spans, so only the whole file can show that it has none.
    known = [reading.tag_column] if reading.tag_column else [*TAG_FIELDS, *SPAN_FIELDS, "answer"]
    if fields and fields.isdisjoint(known):
        raise UserError(
            f"{path}:1: no line has tags or spans. Set `tag_column` under `reading`, or `check "
            f"--tag-column`, to one of its fields: {', '.join(sorted(fields))[:300]}."
        )


def _by_document(lines: list[_Line]) -> list[list[_Line]]:
    """Without ids, lines that mostly hold several sentences are each a document."""
    has_ids = any(name is not None for line in lines for name in line.document)
    if not has_ids and 2 * sum(len(line.sentences) > 1 for line in lines) >= len(lines):
        return [[line] for line in lines]
    return [list(document) for _, document in groupby(lines, key=lambda line: line.document)]


def _sentences(record: dict[str, Any], reading: Reading) -> list[Sentence]:
    fields = [reading.token_column] if reading.token_column else TOKEN_FIELDS
    lists = (record[field] for field in fields if isinstance(record.get(field), list))
    has_words = any(isinstance(token, str) for tokens in lists for token in tokens[:1])
    if has_words or (text := text_of(record)) is None:
        tokens, tags = _tokens_and_tags(record, reading)
        return [Sentence(tuple(tokens), tuple(tags))]
    if record.get("_view_id") == "ner":
        raise UserError(
            "Prodigy's answers on single spans are no corpus. Export those of ner.manual."
        )
    marked = {field: value for field, value in record.items() if value}
    is_marked = marked.keys() & ([reading.tag_column] if reading.tag_column else SPAN_FIELDS)
    spans = _field(marked, "tag_column", reading.tag_column, SPAN_FIELDS) if is_marked else []
    sentences = marked_sentences(text, spans, record.get("tokens"))
    return [replace(s, tokens=tuple(map(_token, s.tokens))) for s in sentences]


def _record(line: str) -> dict[str, Any]:
    try:
        record = json.loads(line.removeprefix("\ufeff"))
    except (ValueError, RecursionError):
        record = None
    if not isinstance(record, dict):
        raise UserError("the line is not one JSON object. Write an object a line.")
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
