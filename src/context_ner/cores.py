"""Spreads the work of one job over the job's CPU cores.

Callers cut their work into pieces of a fixed size, and each piece runs on one thread. The results
are therefore the same for any number of cores.
"""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
_pool = cache(ThreadPoolExecutor)  # Calls with the same number of cores share one pool.


def take_over_threads(default: int = 1) -> None:
    """Reserve the job's cores for `map_on_cores`, and limit each numerical library to one thread.

    The job's number of cores is read from OMP_NUM_THREADS. If that variable is not set, the number
    is `default`. Call this function before torch is imported.
    """
    os.environ["CONTEXT_NER_JOB_CORES"] = os.environ.get("OMP_NUM_THREADS") or str(default)
    os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")


def usable_cores() -> int:
    return int(os.environ.get("CONTEXT_NER_JOB_CORES", 1))


def map_on_cores(work: Callable[[Item], Result], items: Iterable[Item], cores: int) -> list[Result]:
    return list(map(work, items) if cores == 1 else _pool(cores).map(work, items))
