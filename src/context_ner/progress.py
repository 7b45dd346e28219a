"""Progress as whole lines, which stay readable in log files and when jobs share a terminal."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

log = logging.getLogger(__name__)

SECONDS_BETWEEN_LINES = 30
QUIET_VARIABLE = "CONTEXT_NER_QUIET"  # set where a display stands in for the jobs' own output


class Progress:
    def __init__(self, task: str, total: int) -> None:
        self.task = task
        self.total = total
        self.done = 0
        self.started = self.reported = time.monotonic()

    def advance(self, amount: int = 1, detail: Callable[[], str] = str) -> None:
        self.done += amount
        now = time.monotonic()
        if now - self.reported >= SECONDS_BETWEEN_LINES:
            self.reported = now
            left = timedelta(seconds=round((now - self.started) * (self.total / self.done - 1)))
            log.info(f"{self.task}: {self.done / self.total:.0%}, {left} left{detail()}")


def duration(seconds: float) -> str:
    for unit, length in (("days", 86400), ("hours", 3600), ("minutes", 60)):
        if seconds >= 2 * length:
            return f"{seconds / length:.0f} {unit}"
    return f"{seconds:.0f} s"


def peak_megabytes() -> int:
    """Of this process, or 0 outside Linux. getrusage would count Snakemake's, which started it."""
    with suppress(OSError):
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) // 1000
    return 0
