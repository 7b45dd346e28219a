"""Runs one workflow script: `python -P launch.py SCRIPT LABEL ARGUMENTS...`, as JSON objects.

The package is loaded from beside this file. So a job runs the very code that was fingerprinted,
even in a conda environment where the package is not installed.
"""

import gc
import importlib.util
import json
import logging
import runpy
import sys
from pathlib import Path


def main() -> None:
    spec = importlib.util.spec_from_file_location(
        "context_ner", Path(__file__).with_name("__init__.py")
    )
    assert spec and spec.loader
    sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[spec.name])

    from pydantic import validate_call

    from context_ner.errors import UserError

    script, label, *objects = sys.argv[1:]
    arguments = {name: value for text in objects for name, value in json.loads(text).items()}
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("[{job}] {message}", style="{", defaults={"job": label}))
    log = logging.getLogger("context_ner")
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False
    # Importing torch makes millions of lasting objects; not scanning them saves a second a job.
    gc.disable()
    script_main = runpy.run_path(script, run_name="context_ner.script")["main"]
    gc.freeze()
    gc.enable()
    try:
        validate_call(script_main)(**arguments)
    except UserError as error:
        log.error(f"Error: {error}")
        sys.exit(1)
    except KeyboardInterrupt:
        sys.exit(130)


if __name__ == "__main__":
    main()
