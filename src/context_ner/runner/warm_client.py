"""Hands a job to the server of `warm_start`. Each job starts here, so it imports little."""

import json
import os
import socket
import sys
from collections.abc import Sequence

from context_ner.bundle import WARM_START_VARIABLE


def run_warm(request: Sequence[str]) -> int | None:
    """The job's exit code, or None if no server took the job."""
    with socket.socket(socket.AF_UNIX) as server:
        try:
            server.connect(os.environ[WARM_START_VARIABLE])
            socket.send_fds(server, [b"."], [sys.stdout.fileno(), sys.stderr.fileno()])
            server.sendall(json.dumps([request, dict(os.environ)]).encode() + b"\n")
            if not server.recv(1):
                return None
        except (KeyError, OSError):
            return None
        if code := server.recv(1):
            return code[0]
    print("Error: The job was killed. The machine may be out of memory.", file=sys.stderr)
    return 137
