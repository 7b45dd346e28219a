"""Python imports this as it starts. It hands a Snakemake job's script over to server.py."""

import json
import os
import socket
import sys

if ".snakemake/scripts/" in sys.orig_argv[-1]:
    with socket.socket(socket.AF_UNIX) as server:
        server.connect(os.environ["PRELOADING_SOCKET"])
        socket.send_fds(server, [b"."], [0, 1, 2])
        request = sys.orig_argv[-1], os.getcwd(), dict(os.environ)  # noqa: PTH109
        server.sendall(f"{json.dumps(request)}\n".encode())
        os._exit(server.recv(1)[0])
