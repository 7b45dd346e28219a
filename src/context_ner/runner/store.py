"""The results of the costly steps, which all studies of a folder share. Snakemake never sees it."""

import fcntl
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from context_ner.files.storage import (
    WEIGHTS,
    Format,
    atomic,
    changed_files,
    check_seal,
    link_or_copy,
)
from context_ner.steps.step import Step

STORE = Path("results", ".store")
MADE_FOR = Format("stored result", 1, str)  # the path at which it first stood
# Results that were entered from an earlier release have no receipts until their jobs run again.
ADOPTED = Format("adopted results", 1, dict[Path, Path])  # each output's entry
ADOPTED_NAME = ".adopted.json"


def entry_of(step: Step) -> Path:
    return STORE / step.kind / step.key


def deposit(entry: Path, outputs: Sequence[Path], with_weights: bool = True) -> None:
    for folder in filter(Path.is_dir, outputs):
        check_seal(folder)
    with atomic(entry) as scratch:
        MADE_FOR.write(scratch / "made_for.json", str(outputs[0]))
        for number, output in enumerate(outputs):
            link_or_copy(output, scratch / str(number))
        shutil.rmtree(entry, ignore_errors=True)
    for file in () if with_weights else entry.rglob(f"*{WEIGHTS}"):
        file.unlink()


def fetch(entry: Path, outputs: Sequence[Path]) -> None:
    for number, output in enumerate(outputs):
        with atomic(output, sealed=False) as scratch:
            link_or_copy(entry / str(number), scratch)


def holds(entry: Path, with_weights: bool = True) -> bool:
    """A damaged entry counts as missing."""
    changed = changed_files(entry)
    return changed is not None and all(f.endswith(WEIGHTS) and not with_weights for f in changed)


@contextmanager
def reserved(entry: Path) -> Iterator[None]:
    """Of two studies that need the same result at once, the second waits for the first."""
    entry.parent.mkdir(parents=True, exist_ok=True)
    with entry.with_name(f".{entry.name}.lock").open("a") as lock:
        with suppress(OSError):  # some clusters' file systems cannot lock
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield
