"""Runs a script's main() as a Snakemake job: with a log, through the store, leaving receipts."""

import gc
import inspect
import logging
import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, NoReturn

from pydantic import validate_call

from context_ner.bundle import PACKAGE
from context_ner.cores import take_over_threads
from context_ner.errors import explain
from context_ner.files.storage import Format, check_seal, checksum, digest, discard
from context_ner.progress import QUIET_VARIABLE, peak_megabytes
from context_ner.runner import receipts, store
from context_ner.runner.locks import end_with_the_run

log = logging.getLogger("context_ner")
Step = Callable[..., Any]
# What a job cannot see of the DAG: whether the user forced it, and all that will read its model.
ORDER = Format("order", 1, tuple[bool, list[dict[str, Any]] | None])


def run_job(main: Step, key: Step | None = None) -> NoReturn:
    """With a `key`, main() runs, and imports torch, only if the store lacks that entry."""
    job, started, code = sys.modules["__main__"].snakemake, time.monotonic(), 1
    end_with_the_run()
    take_over_threads()
    gc.set_threshold(1_000_000)  # importing torch makes millions of lasting objects
    console = subprocess.DEVNULL if QUIET_VARIABLE in os.environ else None
    tee = subprocess.Popen(["tee", "-i", job.log[0]], stdin=subprocess.PIPE, stdout=console)
    os.dup2(os.dup2(tee.stdin.fileno(), 1), 2)  # type: ignore[union-attr]
    label = " ".join([job.rule, *(f"{name}={value}" for name, value in job.wildcards.items())])
    logging.basicConfig(format=f"[{label}] %(message)s")
    log.setLevel(logging.INFO)
    try:
        peak = _make_outputs(job, main, key)
        log.info(f"done in {time.monotonic() - started:.1f} s, with {peak} MB at its peak")
        code = 0
    except BaseException as error:
        sys.unraisablehook = lambda _: None  # or each file left open would add a traceback
        message = explain(error)
        log.error(f"Error: {message}" if message else "the job failed", exc_info=not message)
    sys.stdout.flush()
    os.closerange(1, 3)
    tee.communicate()
    os._exit(code)  # unloading torch would take another second


def arguments_of(job: Any) -> dict[str, Any]:
    """Its wildcards, inputs that are not [], outputs, params, and the entries of `settings`."""
    inputs = {name: files for name, files in job.input.items() if files}
    parts = job.wildcards, inputs, job.output, job.params, job.params.get("settings", {})
    return {name: value for part in parts for name, value in part.items()}


def call(function: Step, arguments: Mapping[str, Any]) -> Any:
    """With the arguments that it names, converted to their annotated types."""
    names = inspect.signature(function).parameters.keys() & arguments.keys()
    return validate_call(function)(**{name: arguments[name] for name in names})


def _make_outputs(job: Any, main: Step, key: Step | None) -> int:
    arguments, outputs = arguments_of(job), list(map(Path, job.output))
    for output in outputs:
        receipts.beside(output).unlink(missing_ok=True)
    inputs = {path: receipts.version_of(path) for path in job.input}
    code, copies, reused = receipts.imported_code(), list[Path](), False

    def compute(version: str = "") -> Any:
        for folder in filter(Path.is_dir, map(Path, job.input)):
            check_seal(folder)
        return call(main, {**arguments, "version": version})

    if entry := key and call(key, arguments):
        with store.reserved(entry):
            reused = _fetch_or_compute(entry, outputs, compute, arguments)
    else:
        copies = compute() or []
        code = receipts.imported_code()
    peak = peak_megabytes()
    settings = digest(job.params.get("settings", {}))
    facts = settings, inputs, code, copies, entry, reused, job.rule, Path(job.log[0]), peak
    for output in outputs:
        receipt = receipts.Receipt(receipts.contents_of(output), *facts)
        receipts.RECEIPT.write(receipts.beside(output), receipt)
        receipts.beside(output, "order").unlink(missing_ok=True)
    return peak


def _fetch_or_compute(
    entry: Path, outputs: list[Path], compute: Step, arguments: Mapping[str, Any]
) -> bool:
    from context_ner.runner import keys  # only the costly steps pay for its imports

    order = receipts.beside(outputs[0], "order")
    is_forced, readers = ORDER.read(order) if order.exists() else (False, None)
    is_stored = not is_forced and store.holds(entry, with_weights=readers is None)
    if is_stored and readers and not store.holds(entry):
        needed = (call(keys.of_prediction, {**each, "model": entry / "0"}) for each in readers)
        is_stored = all(map(store.holds, needed))
    if is_stored:
        log.info(f"found in {entry}")
        store.fetch(entry, outputs)
    else:
        # Who forces a step may have edited its code, and must not resume the old code's work.
        edits = [checksum(file) for file in sorted(PACKAGE.rglob("*.py")) if is_forced]
        compute(digest([keys.VERSIONS[entry.parent.name], edits]))
        store.deposit(entry, outputs, with_weights=arguments.get("keep_models", True))
        if "checkpoint" in arguments:
            discard(Path(arguments["checkpoint"]))
    return is_stored
