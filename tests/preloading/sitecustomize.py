"""Python imports this as it starts. It hands Snakemake, or a job's script, over to server.py."""

import json
import os
import socket
import sys

is_snakemake = "PRELOADS_SNAKEMAKE" in os.environ and "snakemake.cli" in " ".join(sys.orig_argv[:4])
if is_snakemake or ".snakemake/scripts/" in sys.orig_argv[-1]:
    with socket.socket(socket.AF_UNIX) as server:
        server.connect(os.environ["PRELOADING_SOCKET"])
        socket.send_fds(server, [b"."], [0, 1, 2])
        request = sys.orig_argv, os.getcwd(), dict(os.environ)  # noqa: PTH109
        server.sendall(f"{json.dumps(request)}\n".encode())
        os._exit(server.recv(1)[0])
