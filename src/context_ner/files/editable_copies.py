"""Gives users copies of the workflow's outputs, so that their edits are never lost.

Snakemake deletes a job's outputs before the job starts, and again if the job fails. So users are
given a copy, which no Snakemake rule declares as an output. They may edit that copy at any moment.
An old copy is deleted only if nobody has edited it.

To detect edits, a folder called the *ledger* records the checksum that each copy had when it was
made.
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
    """Copy the file or folder `original` to `copy`, and record its checksum in `ledger`.

    If an earlier copy is at that path and the user has edited it, it is kept under another name.
    """
    ledger.mkdir(parents=True, exist_ok=True)
    copy.parent.mkdir(parents=True, exist_ok=True)
    fresh = ledger / f"next-{copy.name}"
    _remove(fresh)
    if original.is_dir():
        shutil.copytree(original, fresh)
    else:
        shutil.copyfile(original, fresh)
    (ledger / _digest(fresh)).touch()
    # Move the old copy away first, and only then check it for edits. In the opposite order, an edit
    # that the user saved just after the check would be lost.
    moved = []
    while not move_if_free(fresh, copy):
        moved.append(move_aside(copy, copy.with_stem(f"{copy.stem}-edited")))
    for earlier in moved:
        if is_as_handed_over(earlier, ledger):
            _remove(earlier)
        else:
            log.warning(f"Warning: {copy} had been edited. That version is kept as {earlier}.")


def is_as_handed_over(copy: Path, ledger: Path) -> bool:
    """Return whether a copy is unedited, which means that the ledger has its checksum."""
    return (ledger / _digest(copy)).exists()


def move_aside(path: Path, like: Path) -> Path:
    """Move `path` to a numbered version of the path `like`, and return the new path.

    If `like` is sheet.csv, the new name is the first unused one of sheet1.csv, sheet2.csv and so
    on.
    """
    names = (like.with_stem(f"{like.stem}{number}") for number in count(1))
    target = next(name for name in names if not os.path.lexists(name))
    target.parent.mkdir(parents=True, exist_ok=True)
    return Path(shutil.move(path, target))


def move_if_free(source: Path, target: Path) -> bool:
    """Move `source` to `target` unless the target exists. Return whether it was moved."""
    if os.path.lexists(target):
        return False
    try:
        # The user may have saved a file at `target` since the check above. A rename would overwrite
        # that file, whereas making a hard link fails.
        os.link(source, target)
    except FileExistsError:
        return False
    except OSError:  # The source is a folder, or the file system has no hard links.
        source.rename(target)
    source.unlink(missing_ok=True)
    return True


def _digest(path: Path) -> str:
    if not path.is_dir():
        return checksum(path)
    return hashlib.sha256(repr(folder_checksums(path)).encode()).hexdigest()


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
