"""Runs the main function of a workflow script as a Snakemake job.

The job writes a log. Beside each output it also writes a receipt, which is a hidden file that
records the settings, inputs and code that the job used.

A costly job, such as training a model, is described by a `Step` object. Before such a job computes
anything, it looks for its result in the store, which is a cache of earlier results.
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
# A job cannot see Snakemake's graph of jobs (the DAG), so planning.py passes it two facts in a
# hidden file, called an order. The first fact is whether the user forced the job to rerun. The
# second is the arguments of each prediction job that will use the model that this job trains.
ORDER = Format("order", 1, tuple[bool, list[dict[str, Any]] | None])


@dataclass(frozen=True)
class Outcome:
    """The facts about a finished job that are written into its receipts."""

    code: dict[str, str]  # checksums of source files; the job reruns if one of those files changes
    copies: list[Path] = field(default_factory=list)
    entry: Path | None = None
    reused: bool = False


def run_job(main: Function) -> NoReturn:
    """Run a cheap job, whose result is not kept in the store, and exit.

    `main` may return a list of the files that it wrote in addition to the rule's outputs.
    """
    _run(partial(_compute, main))


def run_step(describe: Callable[..., Step]) -> NoReturn:
    """Run a costly job, which is the `Step` that `describe` returns, and exit.

    If the store already has the step's result, the job takes its outputs from there instead.
    """
    _run(partial(_fetch_or_compute, describe))


def _run(make_outputs: Callable[[Any], Outcome]) -> NoReturn:
    """Call `make_outputs`, copy everything that it prints to the job's log, and end the process."""
    job = sys.modules["__main__"].snakemake  # Snakemake adds this object to every script
    started = time.monotonic()
    exit_code = 1
    end_with_the_run()
    take_over_threads()
    # Garbage is collected rarely, because importing torch creates millions of long-lived objects.
    gc.set_threshold(1_000_000)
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
    """Return all the named values that the function in a job's script may take as arguments.

    These values are the job's wildcards, its non-empty inputs, its outputs and its params. The
    param `settings` is a dictionary, and each of its items is included too.
    """
    inputs = {name: files for name, files in job.input.items() if files}
    parts = job.wildcards, inputs, job.output, job.params, job.params.get("settings", {})
    return {name: value for part in parts for name, value in part.items()}


def call(function: Function, arguments: Mapping[str, Any]) -> Any:
    """Call a function with those items of `arguments` that match its parameter names.

    Each value is converted to the type in the parameter's annotation.
    """
    names = inspect.signature(function).parameters.keys() & arguments.keys()
    return validate_call(function)(**{name: arguments[name] for name in names})


def _leave_receipts(job: Any, make_outputs: Callable[[Any], Outcome]) -> int:
    """Make the job's outputs, write their receipts, and return the job's peak memory in MB."""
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
    # The receipt lists only the modules imported so far, which do not yet include the code that
    # runs the model. Editing that code therefore does not make this costly job run again.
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
    """Tell whether the store has enough of a result for the job to skip computing it.

    A complete entry is always enough. With `keep_models: false`, however, a trained model is stored
    without its weights. `readers` then holds the arguments of each prediction job that uses the
    model. The entry without weights is enough if the store also has the results of all those
    prediction jobs.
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
    # A user who forces a step to rerun may have edited its code. The checksums of the package then
    # become part of `code_version`, so that a checkpoint from other code is not resumed.
    edits = package_checksum() if is_forced else []
    call(step.run, {**dict(job.output.items()), "code_version": digest([step.version, edits])})


def _check_input_folders(job: Any) -> None:
    """Refuse an input folder whose files were changed after the workflow wrote them."""
    for folder in filter(Path.is_dir, map(Path, job.input)):
        check_seal(folder)
