"""Reads the input documents of `context-ner predict`, one at a time.

The documents come from files, from folders or from standard input.
"""

import json
import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from context_ner.corpus.standoff import is_pubtator, pubtator_abstracts
from context_ner.errors import UserError
from context_ner.files.text import decode_text, read_text
from context_ner.recognizer.raw_text import check_text

STANDARD_INPUT = "-"
JSONL_SUFFIXES = {".jsonl", ".ndjson", ".json"}
TEXT_SUFFIXES = {".txt", ".text", ".md", ".pubtator", ""}
ID_FIELDS = ("id", "document_id", "doc_id")
# Files in these formats are refused, because their markup or columns would be tagged as if they
# were prose. Each suffix maps to the advice that the error message gives.
OTHER_FORMATS = {
    **dict.fromkeys(
        [".html", ".htm", ".xhtml", ".xml", ".epub", ".conll"], "Use `context-ner tag`"
    ),
    **dict.fromkeys([".csv", ".tsv", ".xlsx"], "Save it as JSONL with a `text` field"),
    **dict.fromkeys([".pdf", ".doc", ".docx", ".odt", ".rtf"], "Save it as plain text"),
}

Report = Callable[[str], None]


@dataclass(frozen=True)
class InputDocument:
    """A document to tag, with the name that identifies the document in the output."""

    # The name is the document's own id, if it has one. Otherwise the name says where the document
    # was read, such as `notes.txt` or `posts.jsonl:12`.
    name: str | int
    text: str


def check_paths(paths: Sequence[str]) -> None:
    for path in paths:
        if path != STANDARD_INPUT and not Path(path).exists():
            raise UserError(f"{path}: there is no such file or folder.")


def read_documents(paths: Sequence[str], fail: Report, skip: Report) -> Iterator[InputDocument]:
    """Yield the documents of these files and folders in order.

    If a document cannot be read, `fail` is called with a message, and the other documents are still
    read. If a folder holds a file that is neither text nor JSONL, `skip` is called with the path of
    that file.
    """
    for path in paths:
        if path == STANDARD_INPUT:
            yield from _reporting(_from_standard_input(fail), fail)
        elif Path(path).is_dir():
            for file in _files_in(Path(path), fail):
                if file.suffix.lower() not in JSONL_SUFFIXES | TEXT_SUFFIXES:
                    skip(str(file))
                elif not (file.suffix.lower() in JSONL_SUFFIXES and holds_entities(file)):
                    yield from _reporting(_from_file(file, fail), fail)
        else:
            yield from _reporting(_from_file(Path(path), fail), fail)


def holds_entities(file: Path) -> bool:
    """Tell whether a file is an output of `context-ner predict`.

    An empty file counts as such an output. Each line of an output describes an entity and has a
    field `text`, as an input document does. Without this check, those lines would be read as
    documents.
    """
    with suppress(OSError), file.open("rb") as opened:
        line = opened.readline(100_000)
        return not line or (line.startswith(b'{"document": ') and b'"version": ' in line)
    return False


def _reporting(documents: Iterator[InputDocument], fail: Report) -> Iterator[InputDocument]:
    """Yield the documents until an error stops them, and pass that error's message to `fail`."""
    try:
        yield from documents
    except UserError as error:
        fail(str(error))
    except OSError as error:
        fail(f"{error.filename}: {error.strerror}.")


def _files_in(folder: Path, fail: Report) -> Iterator[Path]:
    """Yield the files in a folder and its subfolders, sorted by name, and skip hidden ones."""
    walk = os.walk(folder, onerror=lambda error: fail(f"{error.filename}: {error.strerror}."))
    for parent, folders, files in walk:
        folders[:] = sorted(name for name in folders if not name.startswith("."))
        yield from (Path(parent, name) for name in sorted(files) if not name.startswith("."))


def _from_file(file: Path, fail: Report) -> Iterator[InputDocument]:
    suffix = file.suffix.lower()
    if suffix in OTHER_FORMATS:
        raise UserError(f"{file}: `predict` reads plain text and JSONL. {OTHER_FORMATS[suffix]}.")
    if suffix in JSONL_SUFFIXES:
        with file.open("rb") as lines:
            yield from _from_jsonl(str(file), lines, fail)
    else:
        yield from _from_text(str(file), read_text(file))


def _from_standard_input(fail: Report) -> Iterator[InputDocument]:
    """Read standard input as JSONL if its first line is a JSON object, or else as one text."""
    name = "standard input"
    first = sys.stdin.buffer.readline()
    if _json_object(decode_text(first, name)) is not None:
        yield from _from_jsonl(name, chain([first], sys.stdin.buffer), fail)
    else:
        yield from _from_text(name, decode_text(first + sys.stdin.buffer.read(), name))


def _from_jsonl(source: str, lines: Iterable[bytes], fail: Report) -> Iterator[InputDocument]:
    for number, line in enumerate(lines, start=1):
        record = None
        try:
            text = decode_text(line, source, number)
            if text.strip():
                record = _json_object(text)
                yield _from_record(f"{source}:{number}", record)
        except UserError as error:
            if number == 1 and record is None:  # the file is not JSONL, so stop reading it
                raise
            fail(str(error))


def _from_record(place: str, record: dict[str, object] | None) -> InputDocument:
    if record is None:
        raise UserError(f"{place}: the line is not one JSON object. Write one object on each line.")
    text = record.get("text")
    if not isinstance(text, str):
        fields = ", ".join(record)[:200] or "none"
        raise UserError(
            f"{place}: the field `text` should hold a string. The fields are: {fields}."
        )
    check_text(text, f"{place}: the text")
    ids = (record.get(field) for field in ID_FIELDS)
    return InputDocument(next((each for each in ids if isinstance(each, str | int)), place), text)


def _from_text(name: str, text: str) -> Iterator[InputDocument]:
    """Yield the text as one document, or each abstract if the text is in PubTator format."""
    lines = text.replace("\r\n", "\n").split("\n")
    documents = [(name, text)]
    if is_pubtator(lines):
        documents = [(own_id, each.text) for own_id, each in pubtator_abstracts(name, lines)]
    for own_name, own_text in documents:
        check_text(own_text, f"{name}: the text")
        yield InputDocument(own_name, own_text)


def _json_object(line: str) -> dict[str, object] | None:
    try:
        record = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return record if isinstance(record, dict) else None
