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
VERSION = 2


class Checkpoint:
    def __init__(self, path: Path, identity: str) -> None:
        """`identity` stands for all that decides the job's outcome."""
        self.path = path
        self.identity = f"{VERSION} {identity}"
        self.saved_at = time.monotonic()

    def is_due(self) -> bool:
        return time.monotonic() - self.saved_at >= SECONDS_BETWEEN_SAVES

    def write(self, state: object) -> None:
        with atomic(self.path) as scratch, scratch.open("wb") as file:
            torch.save({"identity": self.identity, "state": state}, file)
        self.saved_at = time.monotonic()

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
