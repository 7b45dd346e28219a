"""Cleans up after a Snakemake run that was killed, so that the same command can resume it."""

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
    """Delete the Snakemake locks that killed runs left behind, and register the current run.

    `state` is the folder .snakemake/. Each run writes the name of its host into a register file in
    that folder. The run then holds a shared file lock (flock) on the register until its process
    ends. So if no process holds a lock on the register, all the registered runs have ended.

    Snakemake's locks are then deleted, but only if those runs ran all their jobs on this host. A
    job on another host may still be running.
    """
    locks, here = state / "locks", socket.gethostname()
    if jobs_run_here:
        os.environ[RUN_VARIABLE] = str(os.getpid())
    # If the file system does not support flock, Snakemake's locks are left as they are.
    with suppress(OSError):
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
    """Make this job exit when the Snakemake process that started it dies.

    A job that kept running could write to the same files as the jobs of the next Snakemake run.
    """

    def watch(pid: int) -> None:
        with suppress(OSError):
            while True:
                os.kill(pid, 0)  # signal 0 only checks that the process exists
                time.sleep(0.2)
        os._exit(1)

    if pid := os.environ.get(RUN_VARIABLE):
        threading.Thread(target=watch, args=[int(pid)], daemon=True).start()
