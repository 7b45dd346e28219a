"""Clears up after a killed run, so that the same command can carry on."""

import fcntl
import os
import socket
import threading
import time
from contextlib import suppress
from pathlib import Path

REGISTER = "context-ner-runs"
RUN_VARIABLE = "CONTEXT_NER_RUN_PID"


def clear_stale_locks(state: Path, jobs_run_here: bool = True) -> None:
    """Delete the Snakemake locks that killed runs left in `state`, and register this run.

    Each run writes its host's name into a register file, and holds a shared lock on that file while
    it lives. If nobody holds the file, all the runs that it lists are dead. Their locks are deleted
    only if all their jobs ran on this host, because jobs elsewhere may still be running.
    """
    locks, here = state / "locks", socket.gethostname()
    if jobs_run_here:
        os.environ[RUN_VARIABLE] = str(os.getpid())
    with suppress(OSError):  # where the file system cannot lock, Snakemake's own locks decide
        register = os.open(state / REGISTER, os.O_RDWR | os.O_CREAT | os.O_APPEND, 0o666)
        with suppress(BlockingIOError):
            fcntl.flock(register, fcntl.LOCK_EX | fcntl.LOCK_NB)
            if set((state / REGISTER).read_text().split()) == {here}:
                for lock in locks.glob("*"):
                    lock.unlink()
            if not any(locks.glob("*")):
                os.ftruncate(register, 0)
        fcntl.flock(register, fcntl.LOCK_SH)
        os.write(register, f"{here if jobs_run_here else '(cluster)'}\n".encode())


def end_with_the_run() -> None:
    """Make this job exit when its Snakemake process dies, or it would race with the next run."""

    def watch(pid: int) -> None:
        with suppress(OSError):
            while True:
                os.kill(pid, 0)  # signal 0 only checks that the process exists
                time.sleep(0.2)
        os._exit(1)

    if pid := os.environ.get(RUN_VARIABLE):
        threading.Thread(target=watch, args=[int(pid)], daemon=True).start()
