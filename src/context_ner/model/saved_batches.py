"""Saves the logits of finished batches, so that a killed prediction job need not start over."""

import hashlib
import logging
from collections.abc import Callable, Sequence
from pathlib import Path

import torch

from context_ner.model.checkpoints import Checkpoint
from context_ner.prediction.inputs import Input

log = logging.getLogger(__name__)

RunBatch = Callable[[Sequence[Input]], list[torch.Tensor]]


class SavedBatches:
    """The logits of finished batches, keyed by a checksum of each batch's inputs.

    A job that is restarted forms the same batches as before. Its predictions are therefore exactly
    the same as if it had never been stopped.
    """

    def __init__(self, path: Path, identity: str) -> None:
        self.checkpoint = Checkpoint(path, identity)
        self.logits: dict[str, list[torch.Tensor]] = self.checkpoint.read() or {}
        if self.logits:
            log.info(f"resuming after {len(self.logits)} batches")

    def recall_or(self, run: RunBatch, inputs: Sequence[Input]) -> list[torch.Tensor]:
        """Return a batch's saved logits, or else compute them with `run` and keep them."""
        parts = (b"%d %b%b" % (len(i.rows), i.rows.tobytes(), i.read_at.tobytes()) for i in inputs)
        key = hashlib.sha256(b"".join(parts)).hexdigest()
        if key not in self.logits:
            self.logits[key] = run(inputs)
        return self.logits[key]

    def save_if_due(self) -> None:
        if self.checkpoint.is_due():
            self.checkpoint.write(self.logits)
