"""Implements the `predict` command, which writes the entities of many documents as JSONL."""

import json
import logging
import sys
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from typing import BinaryIO

from context_ner.errors import UserError
from context_ner.files.storage import atomic
from context_ner.recognizer.inputs import InputDocument, check_paths, holds_entities, read_documents
from context_ner.recognizer.recognizer import Recognizer

log = logging.getLogger(__name__)

OUTPUT_VERSION = 1
SECONDS_BETWEEN_LINES = 5
MOST_NAMED = 10


class Tally:
    """Counts messages and keeps only the first few, so that many messages use little memory."""

    def __init__(self) -> None:
        self.count = 0
        self.first: list[str] = []

    def add(self, message: str) -> None:
        self.count += 1
        if len(self.first) < MOST_NAMED:
            self.first.append(message)

    def __str__(self) -> str:
        more = self.count - len(self.first)
        lines = list(self.first)
        if more:
            lines.append(f"There are {more} more.")
        return "\n".join(lines)


def predict(
    paths: Sequence[str], out: Path | None, load: Callable[[], Recognizer], overwrite: bool = False
) -> None:
    """Write a JSON line for each entity. Without `out`, the lines go to standard output."""
    check_paths(paths)
    if out:
        _check_output(out, paths, overwrite)
    failed, skipped = Tally(), Tally()
    documents = read_documents(paths, failed.add, skipped.add)
    first = next(documents, None)  # a lack of documents is reported before the model is loaded
    if first is None:
        raise UserError(str(failed) or f"There is no text or JSONL in {', '.join(paths)}.")
    with _opened(out) as file:
        _write_entities(load(), chain([first], documents), file)
    if out:
        log.info(f"The entities are in {out}.")
    if skipped.count:
        log.warning(
            f"Warning: these files are neither text nor JSONL, and were not read:\n{skipped}"
        )
    if failed.count:
        raise UserError(
            f"These documents could not be read. All the other documents were tagged.\n{failed}"
        )


def _check_output(out: Path, paths: Sequence[str], overwrite: bool) -> None:
    if out.is_dir() or out.suffix.lower() in (".csv", ".tsv", ".xlsx", ".conll"):
        raise UserError(f"--out: {out} should name a JSONL file, such as entities.jsonl.")
    if any(_is_same(Path(path), out) for path in paths):
        raise UserError(f"--out: {out} is one of the files to tag. Choose another name.")
    if out.exists() and not (out.is_file() and holds_entities(out)):
        raise UserError(f"--out: {out} is not a file that `predict` wrote. Choose another name.")
    if out.exists() and not overwrite:
        raise UserError(f"--out: {out} exists already. Choose another name, or add --overwrite.")


def _is_same(file: Path, other: Path) -> bool:
    return file.exists() and other.exists() and file.samefile(other)


@contextmanager
def _opened(out: Path | None) -> Iterator[BinaryIO]:
    if out is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
    else:
        with atomic(out) as scratch, scratch.open("wb") as file:
            yield file


def _write_entities(
    recognizer: Recognizer, documents: Iterator[InputDocument], file: BinaryIO
) -> None:
    # This queue holds the names of the documents that the recognizer has read, but whose entities
    # it has not yet yielded.
    names: deque[str | int] = deque()

    def texts() -> Iterator[str]:
        for document in documents:
            names.append(document.name)
            yield document.text

    method = recognizer.method
    log.info(
        f"context: {method.heuristic}, k = {method.k}; decoding: {method.decoding}; "
        f"least confidence: {method.min_confidence}"
    )
    started = reported = time.monotonic()
    done = found = 0
    for entities in recognizer.stream(texts()):
        name = names.popleft()
        for entity in entities:
            record = {"document": name, **asdict(entity), "version": OUTPUT_VERSION}
            line = json.dumps(record, ensure_ascii=False) + "\n"
            # UTF-8 cannot encode a lone UTF-16 surrogate. Such a character is written as a
            # backslash escape, which is valid JSON.
            file.write(line.encode(errors="backslashreplace"))
        done += 1
        found += len(entities)
        if not names and time.monotonic() - reported > SECONDS_BETWEEN_LINES:
            reported = time.monotonic()
            log.info(f"documents so far: {done:,}; entities: {found:,}")
    log.info(f"documents: {done:,}; entities: {found:,}; seconds: {time.monotonic() - started:.1f}")
