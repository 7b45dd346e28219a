"""Starts a run's jobs by forking one process that has already imported their libraries.

Importing torch and transformers takes longer than most of a small study's jobs do. A job's own
process stays, to pass on its output and its exit code, so Snakemake sees an ordinary job.
"""

import gc
import json
import os
import runpy
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from context_ner.bundle import PACKAGE, WARM_START_VARIABLE
from context_ner.cores import ONE_THREAD, RUN_VARIABLE

RunJob = Callable[[Sequence[str]], int]  # from the lines of a request to an exit code


def start_server() -> None:
    """For the jobs that this process starts from now on. Without it, each starts by itself."""
    folder = tempfile.mkdtemp(prefix="context-ner-")  # only this user can enter it
    with suppress(OSError), socket.socket(socket.AF_UNIX) as listener:
        listener.bind(address := f"{folder}/jobs")
        listener.listen()
        subprocess.Popen(
            [sys.executable, "-P", str(PACKAGE / "launch.py"), "--serve"],
            stdin=listener.fileno(),
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            env=os.environ | ONE_THREAD,
        )
        os.environ[WARM_START_VARIABLE] = address


def serve(run_job: RunJob) -> NoReturn:
    """Listens on its standard input until the run ends."""
    listener = socket.socket(fileno=sys.stdin.fileno())
    folder = Path(listener.getsockname()).parent
    # On a thread, because importing a job's libraries can take many seconds.
    threading.Thread(target=_end_with_the_parent, args=[folder], daemon=True).start()
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # ended jobs need no waiting for
    # Importing torch makes millions of lasting objects; not scanning them saves a second a job.
    gc.disable()
    while True:
        with suppress(OSError, ValueError), listener.accept()[0] as client:
            _fork_job(listener, client, run_job)


def _end_with_the_parent(folder: Path) -> NoReturn:
    # The run names itself, because it may have ended before this process could ask.
    while os.getppid() == int(os.environ[RUN_VARIABLE]):
        time.sleep(0.2)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


def _fork_job(listener: socket.socket, client: socket.socket, run_job: RunJob) -> None:
    _, outputs, _, _ = socket.recv_fds(client, 1, 2)
    try:
        with client.makefile("rb") as lines:
            request, environment = json.loads(lines.readline())
        with suppress(Exception):  # the job imports it again, and reports the error
            runpy.run_path(request[0])
        if not os.fork():
            listener.close()
            for number, output in enumerate(outputs, start=1):
                os.dup2(output, number)
            os.environ.update(environment)
            _be_the_job(client, lambda: run_job(request))
    finally:
        for output in outputs:
            os.close(output)


def _be_the_job(client: socket.socket, job: Callable[[], int]) -> NoReturn:
    def end_with_the_client() -> None:
        with suppress(OSError):
            client.recv(1)
        os._exit(1)

    try:
        signal.signal(signal.SIGCHLD, signal.SIG_DFL)
        client.sendall(b".")
        threading.Thread(target=end_with_the_client, daemon=True).start()
        client.sendall(bytes([job()]))
    finally:
        os._exit(0)
