"""Reports progress by logging a new line from time to time.

Unlike a progress bar, such lines stay readable in a log file, and when several jobs share a
terminal.
"""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from pathlib import Path

log = logging.getLogger(__name__)

SECONDS_BETWEEN_LINES = 30
# The workflow's progress display (runner/display.py) sets this environment variable. Jobs then keep
# their own output off the terminal.
QUIET_VARIABLE = "CONTEXT_NER_QUIET"


class Progress:
    def __init__(self, task: str, total: int) -> None:
        self.task = task
        self.total = total
        self.done = 0
        self.started = self.reported = time.monotonic()

    def advance(self, amount: int = 1, detail: Callable[[], str] = str) -> None:
        """Add `amount` to the finished work, and log a line if enough time has passed.

        The function `detail` returns text to append to that line.
        """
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

    `resource.getrusage` is not used, because its result would include the memory of the Snakemake
    process that started this one.
    """
    with suppress(OSError):
        return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) // 1000
    return 0
