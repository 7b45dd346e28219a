"""Writes files atomically, and defines the versioned JSON files that the workflow's jobs exchange.

When `atomic` writes a folder, it adds a *seal*, which is a hidden file that lists the checksums of
the folder's files. The seal later shows whether any of those files has changed.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Generic, TypeVar

from pydantic import TypeAdapter

from context_ner.bundle import PACKAGE
from context_ner.errors import UserError, writing

Data = TypeVar("Data")

SEAL_NAME = ".checksums.json"
WEIGHTS = ".safetensors"


@contextmanager
def atomic(path: Path, sealed: bool = True) -> Iterator[Path]:
    """Yield a temporary path to write to, and rename it to `path` if the `with` block succeeds.

    The block may write a file or a folder. A folder gets a seal unless `sealed` is false.
    """
    folder = _scratch_folder(path)
    shutil.rmtree(folder, ignore_errors=True)
    with writing(path):
        folder.mkdir(parents=True)
        scratch = folder / path.name
        try:
            yield scratch
            if sealed and scratch.is_dir():
                _SEAL.write(scratch / SEAL_NAME, folder_checksums(scratch))
            # Flush the files to disk before the rename. Otherwise a power cut could leave a file
            # that has its final name but lacks its contents.
            for file in filter(Path.is_file, folder.rglob("*")):
                with file.open("rb") as opened:
                    os.fsync(opened.fileno())
            scratch.replace(path)
        finally:
            shutil.rmtree(folder)


def discard(file: Path) -> None:
    """Remove a file, and whatever an interrupted write of that file left behind."""
    file.unlink(missing_ok=True)
    shutil.rmtree(_scratch_folder(file), ignore_errors=True)


def _scratch_folder(path: Path) -> Path:
    # The name is not random, so that a job that runs again after being killed finds and deletes its
    # own leftover files.
    return path.with_name(f".partial-{path.name}")


def write_text(path: Path, text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def folder_checksums(folder: Path) -> dict[str, str]:
    """Return the checksum of each file under `folder` whose name does not start with a dot."""
    files = (file for file in sorted(folder.rglob("[!.]*")) if file.is_file())
    return {file.relative_to(folder).as_posix(): checksum(file) for file in files}


def digest(value: object) -> str:
    """Return a short hash of a value that is made of plain data and dataclasses."""
    text = json.dumps(value, sort_keys=True, default=asdict)
    return hashlib.sha256(text.encode()).hexdigest()[:24]


def package_checksum() -> str:
    """Return a checksum of all of context-ner's own Python files."""
    return digest([checksum(file) for file in sorted(PACKAGE.rglob("*.py"))])


def sealed_checksums(folder: Path) -> dict[str, str]:
    """Return the checksums in a folder's seal, or compute them if it has no readable seal."""
    with suppress(OSError, UserError):
        return _SEAL.read(folder / SEAL_NAME)
    return folder_checksums(folder)


def changed_files(folder: Path) -> set[str] | None:
    """Return the files that were changed, added or removed since `atomic` wrote the folder.

    Return None if the folder has no readable seal.
    """
    with suppress(OSError, UserError):
        written, found = _SEAL.read(folder / SEAL_NAME), folder_checksums(folder)
        return {name for name, _ in written.items() ^ found.items()}
    return None


def check_seal(folder: Path) -> None:
    """Raise a UserError if a folder's files have changed since `atomic` wrote them."""
    if not (folder / SEAL_NAME).exists():
        # The user may have copied the folder without its hidden files, so a missing seal is no
        # error.
        return
    advice = f"Delete the folder {folder} and run again."
    if (changed := changed_files(folder)) is None:
        raise UserError(f"{folder / SEAL_NAME} is damaged. {advice}")
    if ours := changed & sealed_checksums(folder).keys():
        raise UserError(f"{folder / min(ours)} is not as the workflow wrote it. {advice}")
    if changed:
        raise UserError(
            f"{folder / min(changed)} was not written by the workflow. Move it away and run again."
        )


def check_sealed_weights(folder: Path) -> None:
    """Raise a UserError if a model's weights have changed since the workflow wrote its folder.

    A folder without a seal is not checked.
    """
    if not (folder / SEAL_NAME).exists():
        return
    for name, written in sealed_checksums(folder).items():
        file = folder / name
        if file.suffix == WEIGHTS and file.is_file() and checksum(file) != written:
            raise UserError(
                f"{file} is not as the workflow wrote it. If it belongs to a study, "
                f"delete its folder and run the study again. If it is a copy that you changed "
                f"on purpose, delete {SEAL_NAME} beside it."
            )


def link_or_copy(source: Path, target: Path) -> None:
    """Copy a file or folder, but hard-link any model weights to save disk space."""
    if source.is_dir():
        target.mkdir()
        for each in set(source.iterdir()) - {source / ".snakemake_timestamp"}:
            link_or_copy(each, target / each.name)
        return
    with suppress(OSError):  # Some file systems have no hard links.
        if source.suffix == WEIGHTS:
            # Make the weights read-only. All hard links share the same data, so a write through one
            # link would change the model in every study that uses it.
            source.chmod(source.stat().st_mode & ~0o222)
            target.hardlink_to(source)
            return
    shutil.copyfile(source, target)


def damaged(path: Path) -> UserError:
    """Return the error to raise for a stored file that cannot be read."""
    return UserError(f"{path}: the file is damaged. Delete it and run again.")


@dataclass(frozen=True)
class Format(Generic[Data]):
    """Reads and writes one kind of JSON file.

    Each file records `name` and `version`, and `read` checks both. `shape` is the Python type of
    the file's data.
    """

    name: str
    version: int
    shape: type[Data]

    @cached_property
    def _adapter(self) -> TypeAdapter[Data]:
        return TypeAdapter(self.shape)

    def write(self, path: Path, data: Data) -> None:
        # Pydantic serialises the data straight to bytes. Converting the data to dicts first would
        # double the job's memory use.
        head = f'{{"format":{json.dumps(self.name)},"version":{self.version},"data":'
        with atomic(path) as scratch, scratch.open("wb") as file:
            file.writelines([head.encode(), self._adapter.dump_json(data), b"}\n"])

    def read(self, path: Path) -> Data:
        try:
            stored = json.loads(path.read_bytes())
            if (stored["format"], stored["version"]) != (self.name, self.version):
                raise UserError(
                    f"{path}: holds {stored['format']} in format {stored['version']}, but this "
                    f"release of context-ner expects {self.name} in format {self.version}. "
                    "Use the release that wrote the file, or delete the file and run again."
                )
            return self._adapter.validate_python(stored["data"])
        except (ValueError, KeyError, TypeError) as error:
            raise damaged(path) from error


_SEAL = Format("checksums", 1, dict[str, str])
