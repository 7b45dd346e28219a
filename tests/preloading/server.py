"""Runs the tests' Snakemake jobs in forks of a process that has imported their libraries.

Those imports would take half of the suite's time. None of the project's own code is preloaded.
"""

import json
import os
import runpy
import socket
import socketserver
import sys
import traceback
from contextlib import suppress
from importlib import import_module

LIBRARIES = """torch transformers.modeling_layers transformers.models.bert.modeling_bert
    transformers.models.auto.tokenization_auto seaborn nltk ftfy pooch
    snakemake.logging snakemake.iocontainers pydantic.type_adapter pydantic.main"""


class Job(socketserver.BaseRequestHandler):
    def handle(self):
        _, streams, *_ = socket.recv_fds(self.request, 1, 3)
        script, folder, environment = json.loads(self.request.makefile().readline())
        if pid := os.fork():
            code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
            with suppress(BrokenPipeError):  # a test has killed the run
                self.request.sendall(bytes([code % 256]))
            return
        for number, stream in enumerate(streams):
            os.dup2(stream, number)
        os.chdir(folder)
        os.environ.clear()
        os.environ.update(environment)
        sys.path[:0] = environment["PYTHONPATH"].split(os.pathsep)
        try:
            runpy.run_path(script, run_name="__main__")
        except BaseException:
            traceback.print_exc()
            os._exit(1)
        os._exit(0)


class Server(socketserver.ForkingMixIn, socketserver.UnixStreamServer):
    pass


if __name__ == "__main__":
    server = Server(sys.argv[1], Job)
    print("listening", flush=True)
    for name in LIBRARIES.split():
        import_module(name)
    server.serve_forever()
