"""Runs the main function of a workflow script as a Snakemake job.

The job writes a log, and leaves a receipt beside each output. A costly job, which is described by a
`Step`, first looks for its result in the store.
"""

import gc
import inspect
import logging
import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from pydantic import validate_call

from context_ner.cores import take_over_threads
from context_ner.errors import explain
from context_ner.files.storage import (
    Format,
    check_seal,
    digest,
    discard,
    package_checksum,
)
from context_ner.progress import QUIET_VARIABLE, peak_megabytes
from context_ner.runner import receipts, store
from context_ner.runner.locks import end_with_the_run
from context_ner.steps.step import Step

log = logging.getLogger("context_ner")
Function = Callable[..., Any]
# An order is a hidden file in which planning.py tells a job what the job cannot see of the DAG:
# whether the user forced it, and the arguments of all the jobs that will read its model.
ORDER = Format("order", 1, tuple[bool, list[dict[str, Any]] | None])


@dataclass(frozen=True)
class Outcome:
    """The facts that a finished job hands on to its receipts."""

    code: dict[str, str]  # the checksums of the files whose editing reruns the job
    copies: list[Path] = field(default_factory=list)
    entry: Path | None = None
    reused: bool = False


def run_job(main: Function) -> NoReturn:
    """Run a cheap job and exit. `main` may return the files that it wrote besides its outputs."""
    _run(partial(_compute, main))


def run_step(describe: Callable[..., Step]) -> NoReturn:
    """Run the step that `describe` returns, unless the store has its result, and exit."""
    _run(partial(_fetch_or_compute, describe))


def _run(make_outputs: Callable[[Any], Outcome]) -> NoReturn:
    """Call `make_outputs` with all that it prints copied to the job's log, then end the process."""
    job = sys.modules["__main__"].snakemake  # Snakemake adds this object to every script
    started = time.monotonic()
    exit_code = 1
    end_with_the_run()
    take_over_threads()
    gc.set_threshold(1_000_000)  # collect rarely: importing torch makes millions of lasting objects
    console = subprocess.DEVNULL if QUIET_VARIABLE in os.environ else None
    tee = subprocess.Popen(["tee", "-i", job.log[0]], stdin=subprocess.PIPE, stdout=console)
    assert tee.stdin
    os.dup2(tee.stdin.fileno(), 1)
    os.dup2(tee.stdin.fileno(), 2)
    label = " ".join([job.rule, *(f"{name}={value}" for name, value in job.wildcards.items())])
    logging.basicConfig(format=f"[{label}] %(message)s")
    log.setLevel(logging.INFO)
    try:
        peak = _leave_receipts(job, make_outputs)
        log.info(f"done in {time.monotonic() - started:.1f} s, with {peak} MB at its peak")
        exit_code = 0
    except BaseException as error:
        sys.unraisablehook = lambda _: None  # otherwise each open file would add a traceback
        message = explain(error)
        log.error(f"Error: {message}" if message else "the job failed", exc_info=not message)
    sys.stdout.flush()
    os.closerange(1, 3)  # tee ends only when stdout and stderr are closed
    tee.communicate()
    os._exit(exit_code)  # a normal exit would spend another second unloading torch


def arguments_of(job: Any) -> dict[str, Any]:
    """Return the values that a job offers to its script's function, by name.

    These are the job's wildcards, non-empty inputs, outputs and params, and the entries of its
    param `settings`.
    """
    inputs = {name: files for name, files in job.input.items() if files}
    parts = job.wildcards, inputs, job.output, job.params, job.params.get("settings", {})
    return {name: value for part in parts for name, value in part.items()}


def call(function: Function, arguments: Mapping[str, Any]) -> Any:
    """Call a function with only the arguments that it names, converted to their annotated types."""
    names = inspect.signature(function).parameters.keys() & arguments.keys()
    return validate_call(function)(**{name: arguments[name] for name in names})


def _leave_receipts(job: Any, make_outputs: Callable[[Any], Outcome]) -> int:
    """Make the job's outputs with a receipt beside each, and return its peak memory in MB."""
    outputs = list(map(Path, job.output))
    for output in outputs:
        receipts.beside(output).unlink(missing_ok=True)
    inputs = {path: receipts.version_of(path) for path in job.input}
    outcome = make_outputs(job)
    peak = peak_megabytes()
    for output in outputs:
        receipt = receipts.Receipt(
            checksum=receipts.contents_of(output),
            settings=digest(job.params.get("settings", {})),
            inputs=inputs,
            code=outcome.code,
            copies=outcome.copies,
            entry=outcome.entry,
            reused=outcome.reused,
            rule=job.rule,
            log=Path(job.log[0]),
            peak_mb=peak,
        )
        receipts.RECEIPT.write(receipts.beside(output), receipt)
        receipts.beside(output, "order").unlink(missing_ok=True)
    return peak


def _compute(main: Function, job: Any) -> Outcome:
    _check_input_folders(job)
    copies = call(main, arguments_of(job)) or []
    return Outcome(receipts.imported_code(), copies)


def _fetch_or_compute(describe: Callable[..., Step], job: Any) -> Outcome:
    """Take a step's outputs from the store, or else compute them and store them."""
    # The imports are recorded before the model's code is loaded, so editing that reruns nothing.
    code, arguments = receipts.imported_code(), arguments_of(job)
    step, outputs = call(describe, arguments), list(map(Path, job.output))
    if not step.is_worth_storing:
        _run_step(step, job, is_forced=False)
        return Outcome(receipts.imported_code())
    entry, order = store.entry_of(step), receipts.beside(outputs[0], "order")
    is_forced, readers = ORDER.read(order) if order.exists() else (False, None)
    with store.reserved(entry):
        if not is_forced and _is_stored(entry, readers):
            log.info(f"found in {entry}")
            store.fetch(entry, outputs)
            return Outcome(code, entry=entry, reused=True)
        _run_step(step, job, is_forced)
        store.deposit(entry, outputs, with_weights=arguments.get("keep_models", True))
        if "checkpoint" in arguments:
            discard(Path(arguments["checkpoint"]))
    return Outcome(code, entry=entry)


def _is_stored(entry: Path, readers: list[dict[str, Any]] | None) -> bool:
    """Tell whether the store has all that is needed of a result.

    `readers` holds the arguments of the prediction jobs that use a model which is not kept. If the
    store has all of those predictions, the model's weights are not needed.
    """
    if store.holds(entry):
        return True
    if readers is None or not store.holds(entry, with_weights=False):
        return False
    from context_ner.steps.prediction import PredictionStep  # only training jobs need this import

    needed = (call(PredictionStep.from_files, {**each, "model": entry / "0"}) for each in readers)
    return all(store.holds(store.entry_of(step)) for step in needed)


def _run_step(step: Step, job: Any, is_forced: bool) -> None:
    """Run a step, passing it the rule's outputs but none of the rule's inputs or settings."""
    _check_input_folders(job)
    # A user who forces a step may have edited its code, so older checkpoints must not match.
    edits = package_checksum() if is_forced else []
    call(step.run, {**dict(job.output.items()), "code_version": digest([step.version, edits])})


def _check_input_folders(job: Any) -> None:
    """Refuse an input folder whose files were changed after the workflow wrote them."""
    for folder in filter(Path.is_dir, map(Path, job.input)):
        check_seal(folder)
