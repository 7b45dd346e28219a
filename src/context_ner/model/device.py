"""Where a model runs, and in what precision."""

import fcntl
import logging
import os
import tempfile
import time
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import torch
from numpy.typing import NDArray

from context_ner.errors import OLD_GPU_ADVICE

log = logging.getLogger(__name__)

CARD_BYTES_PER_JOB = 6e9  # a base-size training on 8 inputs of 512 pieces, with room to spare


@cache
def claim_device() -> torch.device:
    """The CPU, or the least busy of the cards that CUDA_VISIBLE_DEVICES shows."""
    if not torch.cuda.is_available():
        is_given_a_card = os.environ.get("CUDA_VISIBLE_DEVICES", "") not in ("", "-1")
        if torch.cuda.device_count() or is_given_a_card:
            log.warning(
                f"Warning: torch {torch.__version__} cannot use the GPU, so the CPU is used. "
                f"{OLD_GPU_ADVICE} On a cluster, this job still has a GPU's time limit: "
                "`--resources gpu=0` asks for a CPU's."
            )
        elif "CONTEXT_NER_WANTS_GPU" in os.environ:
            log.warning("Warning: torch finds no GPU that it can use, so the jobs run on the CPU.")
        return torch.device("cpu")
    cards = [torch.cuda.get_device_properties(n) for n in range(torch.cuda.device_count())]
    places = [(str(c.uuid), max(1, int(c.total_memory // CARD_BYTES_PER_JOB))) for c in cards]
    folder = Path(tempfile.gettempdir(), f"context-ner-cards-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    if (index := _take_a_place(places, folder)) is None:
        log.info("waiting for room on a GPU")
    while index is None:
        time.sleep(1)
        index = _take_a_place(places, folder)
    torch.cuda.set_device(index)
    # cuDNN's attention plans anew for each shape, and nearly every batch has a new one.
    torch.backends.cuda.enable_cudnn_sdp(False)
    return torch.device("cuda", index)


def _take_a_place(places: Sequence[tuple[str, int]], folder: Path) -> int | None:
    """The index of its card. A place is a file lock, so it is freed however the process ends."""
    for place in range(max(count for _, count in places)):
        for index, (card, count) in enumerate(places):
            if place < count:
                lock = os.open(folder / f"{card}-{place}", os.O_RDWR | os.O_CREAT, 0o600)
                try:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    return index
                except BlockingIOError:
                    os.close(lock)
    return None


def pieces_per_pass(model: Any) -> int:
    """A CPU wants a pass that fits its cache, yet is worth reading the weights for."""
    return max(512, model.config.hidden_size * 4 // 3) if model.device.type == "cpu" else 32768


def uses_bfloat16(device: torch.device) -> bool:
    return device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)


@cache
def cpu_product_type() -> torch.dtype:
    """The faster type for matrix products. Without its own instructions, bfloat16 is slower."""
    return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32


def send(array: NDArray[Any], device: torch.device) -> torch.Tensor:
    """A copy from unpinned memory would wait for the card to finish its queue."""
    tensor = torch.from_numpy(array.copy())
    pinned = tensor.pin_memory() if device.type == "cuda" else tensor
    return pinned.to(device, non_blocking=True)
