"""Defines receipts, which record the settings, inputs and code from which an output was made.

Each output of a Snakemake job has its receipt in a hidden file in the same folder. planning.py
reruns a job if the job's receipts no longer match the current settings, inputs or code.
"""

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
    checksum: str  # the checksum of the output
    settings: str  # a hash of the Snakemake param that is named `settings`
    inputs: dict[str, str]  # maps each input's path to its checksum
    code: dict[str, str]  # maps each imported module's path to its checksum
    copies: list[Path]  # files that the job wrote, but that its rule does not list as outputs
    entry: Path | None  # the result's folder in the store, which is the cache of costly results
    reused: bool  # whether the result was taken from the store
    rule: str
    log: Path
    peak_mb: int


RECEIPT = Format("receipt", 1, Receipt)


def beside(output: str | Path, kind: str = "receipt") -> Path:
    """Return the path of a hidden file that belongs to an output, by default the receipt.

    For example, the receipt of `a/scores.csv` is `a/.scores.csv.receipt`.
    """
    return Path(output).with_name(f".{Path(output).name}.{kind}")


def receipt_of(output: str | Path) -> Receipt | None:
    """Return an output's receipt, or None if the receipt is missing or unreadable."""
    with suppress(OSError, UserError):
        return RECEIPT.read(beside(output))
    return None


def contents_of(path: Path) -> str:
    """Return the checksum of a file or a folder, or "" if the path does not exist."""
    if path.is_dir():
        return digest(sealed_checksums(path))
    return checksum(path) if path.exists() else ""


def version_of(path: str) -> str:
    """Return a file's checksum, preferably without reading the file.

    The checksum is taken from the file's receipt. It is computed again if there is no receipt, or
    if the file changed after the receipt was written.
    """
    receipt, file = receipt_of(path), Path(path)
    if not receipt:
        return contents_of(file)
    # ctime is used because `cp -p` can give a changed file an old mtime, but not an old ctime.
    was_touched = file.is_file() and file.stat().st_ctime > beside(file).stat().st_ctime
    return contents_of(file) if was_touched else receipt.checksum


def imported_code() -> dict[str, str]:
    """Return the checksums of the running script and of the modules that it has imported.

    A module is included only if it is part of context-ner or lies in the working folder.
    """
    # Paths are compared as strings, because making a Path object for each of torch's thousands of
    # modules would be slow.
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
    """Return the checksum of the module whose path is `name`.

    A path that starts with "./" is relative to the working folder. Any other path is relative to
    the folder of the context_ner package.
    """
    return contents_of(Path(name) if name.startswith("./") else PACKAGE / name)
