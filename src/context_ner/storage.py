"""Atomic writes, and the versioned JSON files that stages hand to each other."""

import hashlib
import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import TypeAdapter

from context_ner.errors import UserError

Data = TypeVar("Data")


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yields a scratch path for a file or folder, which becomes `path` if the block succeeds."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".partial-") as folder:
        scratch = Path(folder, path.name)
        yield scratch
        scratch.replace(path)


def write_text(path: Path, text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@dataclass(frozen=True)
class Format(Generic[Data]):
    name: str
    version: int
    shape: type[Data]

    def write(self, path: Path, data: Data) -> None:
        plain = TypeAdapter(self.shape).dump_python(data, mode="json")
        stored = {"format": self.name, "version": self.version, "data": plain}
        write_text(path, json.dumps(stored, ensure_ascii=False, separators=(",", ":")) + "\n")

    def read(self, path: Path) -> Data:
        try:
            stored = json.loads(path.read_bytes())
            if (stored["format"], stored["version"]) != (self.name, self.version):
                raise UserError(
                    f"{path}: holds {stored['format']} in format {stored['version']}, but this "
                    f"release of context-ner expects {self.name} in format {self.version}."
                )
            return TypeAdapter(self.shape).validate_python(stored["data"])
        except (ValueError, KeyError, TypeError) as error:
            raise UserError(f"{path}: the file is damaged. Delete it and run again.") from error
