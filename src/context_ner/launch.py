"""Runs one workflow script: `python -P launch.py`, with the request on standard input.

Its lines are the script, a label, and JSON objects with the inputs and the other arguments of its
main(). They are no arguments, because a large study's would pass Linux's limit on one.

The package is loaded from beside this file. So a job runs the very code that was fingerprinted,
even in a conda environment where the package is not installed.
"""

import importlib.util
import os
import sys
from collections.abc import Sequence
from pathlib import Path


def main() -> None:
    spec = importlib.util.spec_from_file_location(
        "context_ner", Path(__file__).with_name("__init__.py")
    )
    assert spec and spec.loader
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[spec.name])

    from context_ner.runner.warm_client import run_warm

    if sys.argv[1:] == ["--serve"]:
        from context_ner.runner.warm_start import serve

        serve(_run_here)
    request = os.fsdecode(sys.stdin.buffer.read()).removesuffix("\n").split("\n")
    try:
        code = run_warm(request)
    except KeyboardInterrupt:
        code = 130
    # Every output is closed by then, and unloading torch would take another second.
    os._exit(_run_here(request) if code is None else code)


def _run_here(request: Sequence[str]) -> int:
    from context_ner.runner.job import run_job

    return run_job(*request)


if __name__ == "__main__":
    main()
