"""Runs one workflow script: `python -P launch.py SCRIPT LABEL INPUTS ARGUMENTS...`.

The inputs and the other arguments of its main() are JSON objects.

The package is loaded from beside this file. So a job runs the very code that was fingerprinted,
even in a conda environment where the package is not installed.
"""

import importlib.util
import json
import sys
from pathlib import Path


def main() -> None:
    spec = importlib.util.spec_from_file_location(
        "context_ner", Path(__file__).with_name("__init__.py")
    )
    assert spec and spec.loader
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[spec.name])

    from context_ner.runner.job import run_job

    script, label, *objects = sys.argv[1:]
    inputs, *others = map(json.loads, objects)
    run_job(script, label, inputs, {name: value for more in others for name, value in more.items()})


if __name__ == "__main__":
    main()
