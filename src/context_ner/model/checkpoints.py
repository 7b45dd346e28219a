"""The state of a training in progress, kept so that a killed job loses little."""

import logging
import time
import zipfile
from pathlib import Path
from typing import Any

import torch

from context_ner.files.storage import atomic

log = logging.getLogger(__name__)

SECONDS_BETWEEN_SAVES = 120
VERSION = 1


class Checkpoint:
    def __init__(self, path: Path, identity: str) -> None:
        """`identity` stands for all that decides the training's outcome."""
        self.path = path
        self.identity = f"{VERSION} {identity}"
        self.saved_at = time.monotonic()

    def is_due(self) -> bool:
        return time.monotonic() - self.saved_at >= SECONDS_BETWEEN_SAVES

    def save(self, model: Any, optimizer: torch.optim.Optimizer, losses: list[float]) -> None:
        state = {"model": model.state_dict(), "optimizer": optimizer.state_dict(), "losses": losses}
        with atomic(self.path) as scratch, scratch.open("wb") as file:
            torch.save({"identity": self.identity, **state}, file)
        self.saved_at = time.monotonic()

    def restore(self, model: Any, optimizer: torch.optim.Optimizer) -> list[float]:
        """The losses of the steps that are done. None are, unless the checkpoint fits."""
        if not self.path.exists():
            return []
        if not _is_intact(self.path):
            log.warning(f"{self.path} is damaged, so training starts again")
            return []
        state = torch.load(self.path, map_location="cpu", weights_only=True)
        if state["identity"] != self.identity:
            log.warning(f"{self.path} is from other settings or data, so training starts again")
            return []
        model.load_state_dict(state["model"])
        optimizer.load_state_dict(state["optimizer"])
        losses: list[float] = state["losses"]
        log.info(f"resuming after step {len(losses)}")
        return losses


def _is_intact(path: Path) -> bool:
    """torch writes checksums, but does not read them."""
    try:
        with zipfile.ZipFile(path) as archive:
            return archive.testzip() is None
    except Exception:  # a damaged header can raise nearly anything
        return False
