"""Hands copies of outputs to people, who may edit them at any moment.

Snakemake deletes a job's outputs before it starts and when it fails. So a file that people open is
a copy that no rule declares, and it is deleted only if it is still exactly as it was handed over.
"""

import hashlib
import logging
import os
import shutil
from itertools import count
from pathlib import Path

from context_ner.files.storage import checksum, folder_checksums

log = logging.getLogger(__name__)


def hand_over(original: Path, copy: Path, ledger: Path) -> None:
    """Puts a copy of a file or folder in place. The folder `ledger` keeps its checksum."""
    ledger.mkdir(parents=True, exist_ok=True)
    copy.parent.mkdir(parents=True, exist_ok=True)
    fresh = ledger / f"next-{copy.name}"
    _remove(fresh)
    (shutil.copytree if original.is_dir() else shutil.copyfile)(original, fresh)
    (ledger / _digest(fresh)).touch()
    # The old one is judged only once it is out of reach of a save.
    moved = []
    while not move_if_free(fresh, copy):
        moved.append(move_aside(copy, copy.with_stem(f"{copy.stem}-edited")))
    for earlier in moved:
        if is_as_handed_over(earlier, ledger):
            _remove(earlier)
        else:
            log.warning(f"Warning: {copy} had been edited. That version is kept as {earlier}.")


def is_as_handed_over(copy: Path, ledger: Path) -> bool:
    return (ledger / _digest(copy)).exists()


def move_aside(path: Path, like: Path) -> Path:
    """Moves it to the first free name of the form `like`, with a number."""
    names = (like.with_stem(f"{like.stem}{number}") for number in count(1))
    target = next(name for name in names if not os.path.lexists(name))
    target.parent.mkdir(parents=True, exist_ok=True)
    return Path(shutil.move(path, target))


def move_if_free(source: Path, target: Path) -> bool:
    """Moves it unless the target exists, and says whether it did."""
    if os.path.lexists(target):
        return False
    try:
        os.link(source, target)  # unlike a rename, this fails if a save has just come between
    except FileExistsError:
        return False
    except OSError:  # a folder, or a file system without links
        source.rename(target)
    source.unlink(missing_ok=True)
    return True


def _digest(path: Path) -> str:
    if not path.is_dir():
        return checksum(path)
    return hashlib.sha256(repr(folder_checksums(path)).encode()).hexdigest()


def _remove(path: Path) -> None:
    shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
