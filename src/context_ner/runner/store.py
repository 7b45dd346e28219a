"""Implements the store, a cache of the results of costly steps such as training a model.

All studies that run in the same working folder share one store. Snakemake does not know about the
files in the store.

An entry is a folder that holds the outputs of one step, under the names 0, 1 and so on. The entry's
name is the step's key, which is a hash of the step's inputs and settings.
"""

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
MADE_FOR = Format("stored result", 1, str)  # the output path that an entry was first made for
# An output's receipt (see receipts.py) normally records which entry holds that output. Results that
# were imported from an earlier release have no receipts until their jobs run again. Until then, the
# file .adopted.json in the study's folder maps each output to its entry.
ADOPTED = Format("adopted results", 1, dict[Path, Path])
ADOPTED_NAME = ".adopted.json"


def entry_of(step: Step) -> Path:
    return STORE / step.kind / step.key


def deposit(entry: Path, outputs: Sequence[Path], with_weights: bool = True) -> None:
    """Put a step's outputs into the store.

    With `with_weights=False`, the weight files of a model are not kept in the entry.
    """
    for folder in filter(Path.is_dir, outputs):
        check_seal(folder)
    with atomic(entry) as scratch:
        MADE_FOR.write(scratch / "made_for.json", str(outputs[0]))
        for number, output in enumerate(outputs):
            link_or_copy(output, scratch / str(number))
        shutil.rmtree(entry, ignore_errors=True)
    if not with_weights:
        for file in entry.rglob(f"*{WEIGHTS}"):
            file.unlink()


def fetch(entry: Path, outputs: Sequence[Path]) -> None:
    """Link or copy the files of an entry to a job's output paths."""
    for number, output in enumerate(outputs):
        with atomic(output, sealed=False) as scratch:
            link_or_copy(entry / str(number), scratch)


def holds(entry: Path, with_weights: bool = True) -> bool:
    """Tell whether the store has an entry. A damaged entry counts as missing."""
    changed = changed_files(entry)
    if changed is None:
        return False
    if with_weights:
        return not changed
    return all(name.endswith(WEIGHTS) for name in changed)


@contextmanager
def reserved(entry: Path) -> Iterator[None]:
    """Lock an entry, so that a second study that needs the same result waits for the first."""
    entry.parent.mkdir(parents=True, exist_ok=True)
    with entry.with_name(f".{entry.name}.lock").open("a") as lock:
        with suppress(OSError):  # some clusters' file systems cannot lock
            fcntl.flock(lock, fcntl.LOCK_EX)
        yield
