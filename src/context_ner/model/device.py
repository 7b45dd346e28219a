"""Chooses the device and the numerical precision with which a model runs.

In this module, a "card" is a GPU, and "pieces" are wordpieces.
"""

import fcntl
import logging
import math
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

GB = 10**9
CUDAS_OWN_BYTES = 1.5 * GB
PIECES_ON_A_GPU = 32768

# The file descriptors of the locks that this process holds. Each lock reserves one gigabyte of a
# GPU's memory.
_held: list[int] = []


def card_gigabytes(model: Any, trained_pieces: int = 0) -> int:
    """Estimate the GPU memory that a job needs, in gigabytes.

    `trained_pieces` is the number of wordpieces in the job's largest training batch, or 0 if the
    job only predicts.
    """
    weights = 4 * model.num_parameters()  # in bytes
    width = model.config.hidden_size
    if trained_pieces:
        # Besides the weights, training stores their gradients, the optimiser's two moment
        # estimates, and a bfloat16 copy of the weights.
        work = 4.5 * weights + 60 * trained_pieces * width * model.config.num_hidden_layers
    else:
        work = 1.5 * weights + 40 * PIECES_ON_A_GPU * width
    return math.ceil(float(CUDAS_OWN_BYTES + work) / GB)


def claim_device(gigabytes: int = 1) -> torch.device:
    """Reserve memory on the GPU that has the most unreserved memory, and return that GPU.

    If there is no usable GPU, the CPU is returned. Only the GPUs that CUDA_VISIBLE_DEVICES allows
    are considered. If none of them has enough unreserved memory, this function waits.
    """
    if not torch.cuda.is_available():
        is_given_a_card = os.environ.get("CUDA_VISIBLE_DEVICES", "") not in ("", "-1")
        if torch.cuda.device_count() or is_given_a_card:
            log.warning(
                f"Warning: torch {torch.__version__} cannot use the GPU, so the CPU is used. "
                f"{OLD_GPU_ADVICE} On a cluster, this job still has the time limit of a GPU job. "
                "To get that of a CPU job, run again with `--resources gpu=0`."
            )
        elif "CONTEXT_NER_WANTS_GPU" in os.environ:
            log.warning("Warning: torch finds no GPU that it can use, so the jobs run on the CPU.")
        return torch.device("cpu")
    cards = [torch.cuda.get_device_properties(n) for n in range(torch.cuda.device_count())]
    sizes = [(str(card.uuid), max(1, int(card.total_memory // GB))) for card in cards]
    gigabytes = min(gigabytes, max(size for _, size in sizes))
    folder = Path(tempfile.gettempdir(), f"context-ner-cards-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    index = _reserve(gigabytes, sizes, folder)
    if index is None:
        log.info(f"waiting for {gigabytes} GB on a GPU")
    while index is None:
        time.sleep(1)
        index = _reserve(gigabytes, sizes, folder)
    torch.cuda.set_device(index)
    # cuDNN's attention is turned off because it builds a new execution plan for each tensor shape,
    # and nearly every batch has a new shape.
    torch.backends.cuda.enable_cudnn_sdp(False)
    return torch.device("cuda", index)


def _reserve(gigabytes: int, sizes: Sequence[tuple[str, int]], folder: Path) -> int | None:
    """Reserve memory on the GPU that has the most unreserved memory, and return that GPU's index.

    The result is None if no GPU has enough unreserved memory. `sizes` holds each GPU's id and its
    total memory in gigabytes.

    A process reserves each gigabyte by locking one file in `folder`. The operating system releases
    those locks when the process ends, even if it crashes or is killed.
    """
    with (folder / "turn").open("a") as turn:
        fcntl.flock(turn, fcntl.LOCK_EX)
        # Release this process's earlier reservation. Otherwise a process that loads a second model
        # could wait for memory that it had itself reserved for the first model.
        while _held:
            os.close(_held.pop())
        free = [
            [n for n in range(size) if _lock(folder / f"{card}-{n}", keep=False)]
            for card, size in sizes
        ]
        index = max(range(len(sizes)), key=lambda each: len(free[each]))
        if len(free[index]) < gigabytes:
            return None
        for n in free[index][:gigabytes]:
            _lock(folder / f"{sizes[index][0]}-{n}", keep=True)
        return index


def _lock(path: Path, keep: bool) -> bool:
    """Tell whether a file's lock is free. With `keep`, also take the lock and hold it."""
    file = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        if keep:
            _held.append(os.dup(file))  # the duplicate holds the lock after `file` is closed
        return True
    except BlockingIOError:
        return False
    finally:
        os.close(file)


def pieces_per_pass(model: Any) -> int:
    """Return how many wordpieces one forward pass should process.

    On a CPU, a pass should be small enough to fit in the CPU's cache. It should not be much
    smaller, because every pass has the fixed cost of reading all the model's weights from memory.
    """
    return (
        max(512, model.config.hidden_size * 4 // 3)
        if model.device.type == "cpu"
        else PIECES_ON_A_GPU
    )


def uses_bfloat16(device: torch.device) -> bool:
    return device.type == "cuda" and torch.cuda.is_bf16_supported(including_emulation=False)


@cache
def cpu_product_type() -> torch.dtype:
    """Return bfloat16 or float32, whichever gives faster matrix products on this CPU.

    bfloat16 is slower than float32 unless the CPU has instructions for it.
    """
    return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32


def send(array: NDArray[Any], device: torch.device) -> torch.Tensor:
    """Start copying an array to the device, and return without waiting for the copy to finish.

    For a GPU, the array is first put in pinned (page-locked) memory. Otherwise the copy would have
    to wait for the work that is already queued on the GPU.
    """
    tensor = torch.from_numpy(array.copy())
    pinned = tensor.pin_memory() if device.type == "cuda" else tensor
    return pinned.to(device, non_blocking=True)
