"""Reports progress in whole lines, which stay readable in logs and when jobs share a terminal."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

log = logging.getLogger(__name__)

SECONDS_BETWEEN_LINES = 30
# This environment variable is set when a progress display replaces the jobs' own output.
QUIET_VARIABLE = "CONTEXT_NER_QUIET"


class Progress:
    def __init__(self, task: str, total: int) -> None:
        self.task = task
        self.total = total
        self.done = 0
        self.started = self.reported = time.monotonic()

    def advance(self, amount: int = 1, detail: Callable[[], str] = str) -> None:
        """Count finished work, and log a line if one is due. `detail` gives text to append."""
        self.done += amount
        now = time.monotonic()
        if now - self.reported >= SECONDS_BETWEEN_LINES:
            self.reported = now
            left = timedelta(seconds=round((now - self.started) * (self.total / self.done - 1)))
            log.info(f"{self.task}: {self.done / self.total:.0%}, {left} left{detail()}")


def duration(seconds: float) -> str:
    """Return a rounded duration, such as "3 hours"."""
    for unit, length in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:.0f} {unit}"
    return f"{seconds:.0f} s"


def peak_megabytes() -> int:
    """Return the peak memory use of this process, or 0 outside Linux.

    getrusage is not used, because it would count the memory of Snakemake, which started the job.
    """
    with suppress(OSError):
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) // 1000
    return 0
