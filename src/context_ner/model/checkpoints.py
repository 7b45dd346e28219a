"""Saves the state of a job in progress, so that a killed job need not start over."""

import logging
import time
import zipfile
from pathlib import Path
from typing import Any

import torch

from context_ner.files.storage import atomic

log = logging.getLogger(__name__)

SECONDS_BETWEEN_SAVES = 120
# A large model's state takes gigabytes, and can be slow to save. After a save, the job therefore
# works for at least this many times as long as the save took. Saving then takes at most 2% of the
# job's time, however slow the disk is.
WORK_PER_SECOND_OF_SAVING = 50
VERSION = 2


class Checkpoint:
    def __init__(self, path: Path, identity: str) -> None:
        """Prepare a checkpoint at `path`, which only a job with the same `identity` may resume.

        `identity` is a string, such as a checksum of the job's data and settings. It must change
        whenever anything that affects the job's result changes.
        """
        self.path = path
        self.identity = f"{VERSION} {identity}"
        self.due_at = time.monotonic() + SECONDS_BETWEEN_SAVES

    def is_due(self) -> bool:
        return time.monotonic() >= self.due_at

    def write(self, state: object) -> None:
        started = time.monotonic()
        with atomic(self.path) as scratch, scratch.open("wb") as file:
            torch.save({"identity": self.identity, "state": state}, file)
        ended = time.monotonic()
        work = WORK_PER_SECOND_OF_SAVING * (ended - started)
        self.due_at = ended + max(SECONDS_BETWEEN_SAVES, work)

    def read(self) -> Any:
        """Return the saved state, or None if there is no usable checkpoint.

        A checkpoint is not usable if its file is damaged, or was saved with a different `identity`.
        """
        if not self.path.exists():
            return None
        if not _is_intact(self.path):
            log.warning(f"{self.path} is damaged, so the job starts again")
            return None
        saved = torch.load(self.path, map_location="cpu", weights_only=True)
        if saved["identity"] != self.identity:
            log.warning(f"{self.path} is from other settings or data, so the job starts again")
            return None
        return saved["state"]


def _is_intact(path: Path) -> bool:
    """Tell whether a file from `torch.save` matches the checksums that are stored inside it.

    `torch.load` does not verify those checksums.
    """
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.testzip() is None
    except Exception:  # a damaged zip header can cause nearly any type of exception
        return False
