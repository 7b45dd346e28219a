"""Reads the records of a JSONL, JSON or Parquet file.

A record is one JSON object or one Parquet row. The module records.py turns them into documents.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from context_ner.corpus.other_formats import refuse_other_formats
from context_ner.errors import UserError
from context_ner.files.text import LINE_BREAK, MAX_FILE_MB, read_text

JSON_SUFFIXES = (".jsonl", ".json")
PARQUET_SUFFIX = ".parquet"
# This matches the start of a file that holds a single JSON value, as opposed to one value on each
# line. The value is either a list of records or an export of the annotation tool "NER Annotator",
# which writes training data for spaCy.
ONE_JSON_VALUE = re.compile(r'\s*(\[\s*[\[{]|\{\s*"(classes|annotations)"\s*:\s*\[\s*[\["])')

# A record's location in its file, for error messages, and the record's fields.
LocatedRecord = tuple[str, dict[str, Any]]


def json_records(path: Path) -> Iterator[LocatedRecord]:
    text = read_text(path)
    if ONE_JSON_VALUE.match(text):
        for number, value in enumerate(_whole_file(path, text), start=1):
            if value is not None:  # NER Annotator writes null for a text that was skipped.
                yield _record(f"{path}, record {number}", value)
        return
    lines = LINE_BREAK.split(text)
    refuse_other_formats(path, lines)
    for number, line in enumerate(lines, start=1):
        if line.strip():
            try:
                value = json.loads(line.removeprefix("\ufeff"))
            except (ValueError, RecursionError):
                value = None
            if not isinstance(value, dict | list):
                advice = "Write each record as one object on a line of its own."
                raise UserError(f"{path}:{number}: the line is not one JSON object. {advice}")
            yield _record(f"{path}:{number}", value)


def _whole_file(path: Path, text: str) -> list[Any]:
    """Return the records of a file that is one JSON value."""
    try:
        value = json.loads(text)
    except json.JSONDecodeError as error:
        raise UserError(f"{path}:{error.lineno}: the JSON is not valid: {error.msg}.") from error
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path}:1: the JSON is nested too deeply, or not valid.") from error
    return list(value.get("annotations", []) if isinstance(value, dict) else value)


def _record(where: str, value: object) -> LocatedRecord:
    match value:
        case {"annotations": list(), "data": dict()}:
            raise UserError(f"{where}: this is Label Studio's full JSON. Export it as JSON-MIN.")
        case {"paragraphs": list()}:
            raise UserError(
                f"{where}: this is spaCy 2's training format. Write each text as "
                '["Orla left.", {"entities": [[0, 4, "PER"]]}].'
            )
        case dict(fields):
            return where, fields
        case [str(text), dict(annotations)]:  # spaCy's training examples have this form.
            return where, {**annotations, "text": text}
    raise UserError(f'{where}: a record should be an object, or ["text", {{"entities": […]}}].')


def parquet_records(path: Path) -> Iterator[LocatedRecord]:
    """Yield the rows of a Parquet file.

    Hugging Face's `datasets` library stores tags as numbers, and stores the tags' names in the
    file's metadata. Such numbers are replaced with the names.
    """
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError as error:
        advice = "Install it with: pip install pyarrow"
        raise UserError(f"{path}: reading Parquet needs the package pyarrow. {advice}") from error
    try:
        file = pyarrow.parquet.ParquetFile(path)
        groups = map(file.metadata.row_group, range(file.metadata.num_row_groups))
        if sum(group.total_byte_size for group in groups) > MAX_FILE_MB * 10**6:
            raise UserError(
                f"{path}: it is over the limit of {MAX_FILE_MB} MB when unpacked. Split it."
            )
        names = _class_names(file.schema_arrow.metadata or {})
        rows = (row for batch in file.iter_batches() for row in batch.to_pylist())
        for number, row in enumerate(rows, start=1):
            for column, of_number in names.items():
                if isinstance(tags := row.get(column), list):
                    row[column] = [of_number.get(tag, tag) for tag in tags]
            yield f"{path}, row {number}", row
    except (pyarrow.ArrowException, OSError, ValueError) as error:
        raise UserError(f"{path}: the Parquet file cannot be read: {error}") from error


def _class_names(metadata: dict[bytes, bytes]) -> dict[str, dict[int, str]]:
    """Return a map from tag numbers to tag names for each column that holds `ClassLabel` lists."""
    features = json.loads(metadata.get(b"huggingface", b"{}")).get("info", {}).get("features", {})
    names = {}
    for column, feature in features.items():
        match feature:
            case {"feature": {"names": list(labels)}} | [{"names": list(labels)}]:
                names[column] = dict(enumerate(labels))
    return names
