"""Places a token classifier on a device, and pads its inputs into batches."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from context_ner.cores import usable_cores
from context_ner.errors import UserError
from context_ner.model.device import card_gigabytes, claim_device, send
from context_ner.model.fast.forward import Batch, has_lean_pass
from context_ner.model.fast.linear import round_for_speed
from context_ner.prediction.inputs import CAPITAL, ID, LABEL, NO_LABEL, Array, Input


@dataclass
class Network:
    """A token classifier without its tokenizer. `Encoder` adds the tokenizer."""

    model: Any
    pad_id: int = 0
    # Whether the wordpieces of capitalised words get token type id 1. That id lets an uncased model
    # see which words are capitalised.
    marks_capitals: bool = False

    def move_to_best_device(self, trained_pieces: int = 0) -> None:
        self.model.to(claim_device(card_gigabytes(self.model, trained_pieces)))

    def move_to(self, device: str | None) -> None:
        """Move the model to `device`, or choose the best available device if `device` is None."""
        if device is None:
            self.move_to_best_device()
            return
        try:
            self.model.to(torch.device(device))
        # torch raises either of these errors for a device that does not exist.
        except (RuntimeError, AssertionError) as error:
            cause = str(error).partition("\n")[0]
            raise UserError(
                f"torch cannot use the device {device}: {cause}\nName another device, such as cpu "
                "or cuda:0. If you name none, a GPU is used if there is one."
            ) from error

    def round_for_prediction(self) -> None:
        """Switch prediction to bfloat16 matrix products, if the CPU has instructions for them."""
        if has_lean_pass(self.model):
            round_for_speed(self.model.base_model.encoder)

    def cores(self) -> int:
        """Return how many batches may run in parallel on the device that the model is on."""
        return usable_cores() if self.model.device.type == "cpu" else 1

    def collate(self, inputs: Sequence[Input]) -> Batch:
        """Pad the inputs to one length, and send them to the model's device."""
        rows, is_real = _pad([item.rows for item in inputs], np.array((self.pad_id, 0, NO_LABEL)))
        read_at, _ = _pad([item.read_at for item in inputs], np.array(0))
        device = self.model.device
        return Batch(
            ids=send(rows[..., ID], device),
            token_types=send(rows[..., CAPITAL], device) if self.marks_capitals else None,
            is_real=send(is_real, device),
            labels=send(rows[..., LABEL], device),
            read_at=send(read_at, device),
        )


def _pad(arrays: Sequence[Array], filler: Array) -> tuple[Array, NDArray[np.bool_]]:
    """Return the arrays padded with `filler`, and a mask that is false at the padding."""
    lengths = np.array([len(array) for array in arrays])
    is_real = np.arange(lengths.max()) < lengths[:, None]
    padded = np.full((*is_real.shape, *filler.shape), filler)
    padded[is_real] = np.concatenate(arrays)
    return padded, is_real
