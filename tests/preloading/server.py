"""Runs Snakemake and its jobs in forks of a process that has imported their libraries.

Those imports would take half of the suite's time. None of the project's own code is preloaded.
"""

import atexit
import gc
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
    matplotlib.backends.backend_pdf matplotlib.backends.backend_svg fontTools.subset
    snakemake.logging snakemake.iocontainers pydantic.type_adapter pydantic.main
    snakemake.cli snakemake.workflow snakemake.report snakemake_executor_plugin_slurm"""


class Job(socketserver.BaseRequestHandler):
    def handle(self):
        _, streams, *_ = socket.recv_fds(self.request, 1, 3)
        arguments, folder, environment = json.loads(self.request.makefile().readline())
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
        os._exit(run(arguments))


def run(arguments):
    """As Python would: a script, or the code after -c."""
    try:
        if "-c" in arguments:
            code, *sys.argv[1:] = arguments[arguments.index("-c") + 1 :]
            exec(code, {"__name__": "__main__"})
        else:
            runpy.run_path(arguments[-1], run_name="__main__")
    except SystemExit as end:
        if isinstance(end.code, str):
            print(end.code, file=sys.stderr)
        return int(bool(end.code))
    except BaseException:
        traceback.print_exc()
        return 1
    finally:
        atexit._run_exitfuncs()
        sys.stdout.flush()
        sys.stderr.flush()
    return 0


class Server(socketserver.ForkingMixIn, socketserver.UnixStreamServer):
    pass


if __name__ == "__main__":
    server = Server(sys.argv[1], Job)
    print("listening", flush=True)
    for name in LIBRARIES.split():
        import_module(name)
    gc.freeze()  # or each fork would go through all their objects, and so copy them
    server.serve_forever()
