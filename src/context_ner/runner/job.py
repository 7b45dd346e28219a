"""What every job does around its script: logging, checking its inputs, explaining a failure."""

import gc
import json
import logging
import resource
import runpy
import sys
import time
from pathlib import Path
from typing import Any

from pydantic import validate_call

from context_ner.cores import take_over_threads
from context_ner.errors import explain
from context_ner.files.storage import check_seal
from context_ner.runner.locks import end_with_the_run


def run_job(script: str, label: str, inputs: str, *others: str) -> int:
    """Returns the exit code. `inputs` and `others` are JSON objects of arguments for main()."""
    started = time.monotonic()
    end_with_the_run()
    take_over_threads()
    log = _start_log(label)
    try:
        arguments = {name: value for more in others for name, value in json.loads(more).items()}
        _call(script, json.loads(inputs), arguments)
    except KeyboardInterrupt:
        return 130
    except (Exception, SystemExit) as error:
        if message := explain(error):
            log.error(f"Error: {message}")
        else:
            log.exception("the job failed")
        return 1
    finally:
        sys.stdout.flush()
    unit = 1 if sys.platform == "darwin" else 1024
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit
    log.info(f"done in {time.monotonic() - started:.1f} s, with {peak / 1e6:.0f} MB at its peak")
    return 0


def _call(script: str, inputs: dict[str, Any], arguments: dict[str, Any]) -> None:
    # Importing torch makes millions of lasting objects; not scanning them saves a second a job.
    gc.disable()
    main = runpy.run_path(script, run_name="context_ner.script")["main"]
    gc.freeze()
    gc.enable()
    for path in inputs.values():
        if isinstance(path, str) and Path(path).is_dir():
            check_seal(Path(path))
    validate_call(main)(**inputs, **arguments)


def _start_log(label: str) -> logging.Logger:
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("[{job}] {message}", style="{", defaults={"job": label}))
    log = logging.getLogger("context_ner")
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False
    return log
