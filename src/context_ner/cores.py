"""Shares a run's cores among its jobs, so that a job that runs alone uses them all.

Work is cut into pieces whose size does not depend on the cores, and each piece runs on one thread.
So the number of cores changes no result, and may change while a job runs.
"""

import os
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from typing import TypeVar

import psutil

from context_ner.bundle import WARM_START_VARIABLE

Item = TypeVar("Item")
Result = TypeVar("Result")

RUN_VARIABLE = "CONTEXT_NER_RUN_PID"
RUN_CORES_VARIABLE = "CONTEXT_NER_RUN_CORES"  # set only where jobs run on Snakemake's machine
JOB_CORES_VARIABLE = "CONTEXT_NER_JOB_CORES"
MOST_CORES = 8  # for one book: each holds a batch in memory
ONE_THREAD = dict.fromkeys(["OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS"], "1")


def take_over_threads(default: int = 1) -> None:
    """Gives the job's `threads` to `map_on_cores`. Call it before torch is imported."""
    os.environ[JOB_CORES_VARIABLE] = os.environ.get("OMP_NUM_THREADS") or str(default)
    os.environ.update(ONE_THREAD)


def physical_cores() -> int:
    """Those that this process may use."""
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else MOST_CORES
    return min(psutil.cpu_count(logical=False) or 1, allowed, MOST_CORES)


def usable_cores() -> int:
    """The job's own threads, or its share of the run's cores if that is more. Outside a job, 1."""
    return max(int(os.environ.get(JOB_CORES_VARIABLE, 1)), _share(second=int(time.monotonic())))


@lru_cache(maxsize=1)  # listing processes is slow, so it is done once a second
def _share(second: int) -> int:
    if not (cores := os.environ.get(RUN_CORES_VARIABLE)):
        return 1
    # Snakemake has a child for each job, and one that starts jobs warm.
    children = psutil.Process(int(os.environ[RUN_VARIABLE])).children()
    return int(cores) // max(1, len(children) - (WARM_START_VARIABLE in os.environ))


def map_on_cores(
    function: Callable[[Item], Result], items: Iterable[Item], cores: int
) -> list[Result]:
    return list(map(function, items) if cores == 1 else _pool(cores).map(function, items))


@cache
def _pool(threads: int) -> ThreadPoolExecutor:
    return ThreadPoolExecutor(threads)
