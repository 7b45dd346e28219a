"""The state of a job in progress, kept so that a killed job loses little."""

import logging
import time
import zipfile
from pathlib import Path
from typing import Any

import torch

from context_ner.files.storage import atomic

log = logging.getLogger(__name__)

SECONDS_BETWEEN_SAVES = 120
# A large model's state is gigabytes. This holds saving to 2% of the time, on any disk.
WORK_PER_SECOND_OF_SAVING = 50
VERSION = 2


class Checkpoint:
    def __init__(self, path: Path, identity: str) -> None:
        """`identity` stands for all that decides the job's outcome."""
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
        """The saved state, or None unless the checkpoint fits."""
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
    """torch writes checksums, but does not read them."""
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.testzip() is None
    except Exception:  # a damaged header can raise nearly anything
        return False
