"""Work is cut into pieces of a fixed size, each for one thread, so the cores change no result."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
_pool = cache(ThreadPoolExecutor)


def take_over_threads(default: int = 1) -> None:
    """Gives the job's `threads` to `map_on_cores`. Call it before torch is imported."""
    os.environ["CONTEXT_NER_JOB_CORES"] = os.environ.get("OMP_NUM_THREADS") or str(default)
    os.environ.update(OMP_NUM_THREADS="1", MKL_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")


def usable_cores() -> int:
    return int(os.environ.get("CONTEXT_NER_JOB_CORES", 1))


def map_on_cores(work: Callable[[Item], Result], items: Iterable[Item], cores: int) -> list[Result]:
    return list(map(work, items) if cores == 1 else _pool(cores).map(work, items))
