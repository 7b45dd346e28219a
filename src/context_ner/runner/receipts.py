"""Receipts, which record the settings, inputs and code that made each output.

A receipt is a hidden file beside its output. planning.py reruns a job if its receipts no longer
match the present settings, inputs or code.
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
    checksum: str  # of the output
    settings: str  # a hash of the job's param `settings`
    inputs: dict[str, str]  # each input's checksum, by its path
    code: dict[str, str]  # each imported module's checksum, by its path
    copies: list[Path]  # files that the job wrote besides its outputs
    entry: Path | None  # the folder in the store that holds this result
    reused: bool  # whether the result was taken from the store
    rule: str
    log: Path
    peak_mb: int


RECEIPT = Format("receipt", 1, Receipt)


def beside(output: str | Path, kind: str = "receipt") -> Path:
    """Return the path of an output's hidden receipt, or of its hidden file of another `kind`."""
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
    """Return a file's checksum, taken from its receipt unless the file was touched since."""
    receipt, file = receipt_of(path), Path(path)
    if not receipt:
        return contents_of(file)
    # Unlike the time of modification, ctime cannot be set back by `cp -p`.
    was_touched = file.is_file() and file.stat().st_ctime > beside(file).stat().st_ctime
    return contents_of(file) if was_touched else receipt.checksum


def imported_code() -> dict[str, str]:
    """Return the checksums of the running script and of the modules that it has imported.

    Only context-ner's modules and those in the working folder count.
    """
    # Paths are compared as text: a Path for each of torch's thousands of modules would be slow.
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
    """Return the checksum of a module. A name with "./" is relative to the working folder."""
    return contents_of(Path(name) if name.startswith("./") else PACKAGE / name)
