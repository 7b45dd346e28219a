"""Sets up the process for a command that runs a model."""

import atexit
import gc
import os

import psutil

from context_ner.cores import take_over_threads

MOST_CORES = 8  # This limits memory use, because each core works on its own batch.


def use_all_cores() -> None:
    """Let the model run one batch on each CPU core. Call this before torch is imported."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else MOST_CORES
    take_over_threads(min(psutil.cpu_count(logical=False) or 1, allowed, MOST_CORES))
    # Run the garbage collector rarely. Importing torch and reading a book create millions of
    # long-lived objects, which each collection would scan for nothing.
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)
