"""What every job does around its script: logging, checking its inputs, explaining a failure."""

import gc
import logging
import os
import resource
import runpy
import sys
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NoReturn

from pydantic import validate_call

from context_ner.cores import take_over_threads
from context_ner.errors import explain
from context_ner.files.storage import check_seal
from context_ner.runner.locks import end_with_the_run


def run_job(
    script: str, label: str, inputs: Mapping[str, str | list[str]], arguments: Mapping[str, Any]
) -> NoReturn:
    started = time.monotonic()
    end_with_the_run()
    take_over_threads()
    log = _start_log(label)
    # Importing torch makes millions of lasting objects; not scanning them saves a second a job.
    gc.disable()
    main = runpy.run_path(script, run_name="context_ner.script")["main"]
    gc.freeze()
    gc.enable()
    try:
        for path in inputs.values():
            if isinstance(path, str) and Path(path).is_dir():
                check_seal(Path(path))
        validate_call(main)(**inputs, **arguments)
    except KeyboardInterrupt:
        sys.exit(130)
    except Exception as error:
        if not (message := explain(error)):
            raise
        log.error(f"Error: {message}")
        sys.exit(1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    log.info(f"done in {time.monotonic() - started:.1f} s, with {peak / 1e6:.0f} MB at its peak")
    # Every output is closed by now, and unloading torch would take another second.
    sys.stdout.flush()
    os._exit(0)


def _start_log(label: str) -> logging.Logger:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("[{job}] {message}", style="{", defaults={"job": label}))
    log = logging.getLogger("context_ner")
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False
    return log
