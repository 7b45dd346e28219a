"""What lets the same command carry on after a run was killed."""

import fcntl
import os
import shutil
import socket
import threading
import time
from contextlib import suppress
from pathlib import Path

from context_ner.cores import RUN_VARIABLE

REGISTER = "context-ner-runs"


def clear_stale_locks(state: Path) -> None:
    """Removes Snakemake's locks in `state` if every run that may hold one is known to be dead.

    Each run signs a register, and holds a shared lock on it for as long as it lives. That proves
    nothing about another machine, or about jobs that a dead run left on a cluster.
    """
    locks, here = state / "locks", socket.gethostname()
    # Where the file system cannot lock, Snakemake's own locks decide.
    with suppress(OSError):
        state.mkdir(exist_ok=True)
        register = os.open(state / REGISTER, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o666)
        with suppress(BlockingIOError):
            fcntl.flock(register, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if set((state / REGISTER).read_text().split()) == {here}:
                shutil.rmtree(locks, ignore_errors=True)
            if not any(locks.glob("*")):
                os.ftruncate(register, 0)
        fcntl.flock(register, fcntl.LOCK_SH)
        os.write(register, f"{here}\n".encode())


def note_cluster_run(state: Path) -> None:
    with (state / REGISTER).open("a") as register:
        register.write("(cluster)\n")


def end_with_the_run() -> None:
    """A job that outlived a killed Snakemake would race with the next run's."""

    def watch(pid: int) -> None:
        with suppress(OSError):
            while True:
                os.kill(pid, 0)
                time.sleep(0.2)
        os._exit(1)

    if pid := os.environ.get(RUN_VARIABLE):
        threading.Thread(target=watch, args=[int(pid)], daemon=True).start()
