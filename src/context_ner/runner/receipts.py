"""Beside each output lies a hidden receipt: the settings, inputs and code that made it."""

import os
import sys
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from context_ner.bundle import PACKAGE
from context_ner.errors import UserError
from context_ner.files.storage import Format, checksum, digest, sealed_checksums


@dataclass(frozen=True)
class Receipt:
    checksum: str
    settings: str
    inputs: dict[str, str]  # checksums, by path
    code: dict[str, str]
    copies: list[Path]  # files that the job wrote besides its outputs
    entry: Path | None  # in the store
    reused: bool
    rule: str
    log: Path
    peak_mb: int


RECEIPT = Format("receipt", 1, Receipt)


def beside(output: str | Path, kind: str = "receipt") -> Path:
    return Path(output).with_name(f".{Path(output).name}.{kind}")


def receipt_of(output: str | Path) -> Receipt | None:
    with suppress(OSError, UserError):
        return RECEIPT.read(beside(output))
    return None


def contents_of(path: Path) -> str:
    if path.is_dir():
        return digest(sealed_checksums(path))
    return checksum(path) if path.exists() else ""


def version_of(path: str) -> str:
    """Return a file's checksum. Its receipt has it, unless the file was touched since then."""
    receipt, file = receipt_of(path), Path(path)
    # Unlike the time of modification, ctime cannot be set back by `cp -p`.
    was_touched = receipt and file.is_file() and file.stat().st_ctime > beside(file).stat().st_ctime
    return contents_of(file) if was_touched or not receipt else receipt.checksum


def imported_code() -> dict[str, str]:
    """The checksums of the script, and of what it imported from us or from the working folder."""
    # As text, because a Path for each of torch's thousands of modules would slow every job.
    ours, working, installed = (
        str(folder).rstrip("/") + "/" for folder in (PACKAGE, Path.cwd(), sys.prefix)
    )
    names = []
    for module in list(sys.modules.values()):
        file = str(getattr(module, "__dict__", {}).get("__file__") or "")
        if module is sys.modules["__main__"] or file.startswith(ours):
            names.append(os.path.relpath(file, PACKAGE))
        elif file.startswith(working) and not file.startswith(installed):
            names.append(f"./{os.path.relpath(file)}")
    return {name: code_checksum(name) for name in names}


@cache
def code_checksum(name: str) -> str:
    return contents_of(Path(name) if name.startswith("./") else PACKAGE / name)
