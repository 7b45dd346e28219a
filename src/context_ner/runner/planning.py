"""Marks outdated jobs and prepares a run, after Snakemake has built its DAG of jobs."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

import psutil
from snakemake.utils import available_cpu_count

from context_ner.errors import UserError, stopping_at_a_user_error
from context_ner.files.storage import digest
from context_ner.runner import locks, receipts, store
from context_ner.runner.display import LogHandler
from context_ner.runner.forecast import announce_cost
from context_ner.runner.job import ORDER, arguments_of
from context_ner.runner.snakemake_internals import Job, WorkflowRun, call_after_planning


def check_receipts_in_every_dag(adopt: Callable[[Path], None]) -> None:
    """Make Snakemake rerun the jobs whose receipts are missing or outdated.

    `adopt` is called with each study's folder, to import an earlier release's results into the
    store.
    """
    call_after_planning(_mark_outdated_jobs, partial(_prepare_for_jobs, adopt=adopt))


def _mark_outdated_jobs(run: WorkflowRun) -> None:
    version_of = cache(receipts.version_of)
    for job in _jobs_with_receipts(run):
        for output in job.outputs:
            receipt = receipts.receipt_of(output)
            if not (Path(output).exists() or job.is_temporary(output)):
                job.mark_output_missing(output)
            elif not receipt or receipt.settings != digest(job.param("settings", {})):
                job.mark_settings_changed()
            else:
                if any(receipts.code_checksum(name) != then for name, then in receipt.code.items()):
                    job.mark_code_changed()
                inputs = [version_of(file) for file in dict.fromkeys(job.inputs)]
                has_copies = all(copy.exists() for copy in receipt.copies)
                if inputs != list(receipt.inputs.values()) or not has_copies:
                    job.mark_input_changed()


def _prepare_for_jobs(run: WorkflowRun, adopt: Callable[[Path], None]) -> None:
    """Set the run's limits, announce its cost and ready the store, before the first job starts."""
    if not run.runs_jobs:
        return
    jobs = _jobs_with_receipts(run)
    _fit_to_this_machine(run)
    with stopping_at_a_user_error():
        announce_cost(run)
        locks.clear_stale_locks(run.state_folder, run.is_local)
        if not run.is_locked:
            for results in {Path(*Path(job.outputs[0]).parts[:2]) for job in jobs}:
                adopt(results)
            _store_what_the_store_lacks(jobs)
            _write_orders(run, jobs)
    if LogHandler.active:
        LogHandler.active.start(run)


def _jobs_with_receipts(run: WorkflowRun) -> list[Job]:
    """Return the jobs of our own scripts, without those of a workflow that imports ours."""
    return [job for job in run.jobs if job.outputs and job.script and _is_ours(job.script)]


@cache
def _is_ours(script: Path) -> bool:
    return script.is_file() and b"context_ner.runner.job" in script.read_bytes()


def _fit_to_this_machine(run: WorkflowRun) -> None:
    """Limit the run to the cores and memory that this machine has, and pass on its GPU limit.

    Snakemake would otherwise start as many jobs as --cores says, even on a smaller machine.
    """
    if (gpus := run.limit_of("gpu")) is not None:
        if gpus:
            os.environ["CONTEXT_NER_WANTS_GPU"] = "1"
        else:
            os.environ["CUDA_VISIBLE_DEVICES"] = ""
    if run.is_local:
        run.set_cores(min(run.cores, available_cpu_count()))
    if run.is_local and run.limit_of("mem_mb") is None:
        limits = [psutil.virtual_memory().total]
        for file in ("memory.max", "memory/memory.limit_in_bytes"):  # a container's memory limit
            with suppress(OSError, ValueError):
                limits.append(int(Path("/sys/fs/cgroup", file).read_text()))
        run.set_limit("mem_mb", round(0.85 * min(limits) / 1e6))


def _store_what_the_store_lacks(jobs: Sequence[Job]) -> None:
    """Copy finished outputs into the store if it lacks them, for example after a study was moved.

    This must happen before any job starts, because Snakemake deletes the outputs of a job that
    reruns.
    """
    for job in jobs:
        outputs = list(map(Path, job.outputs))
        made = [receipts.receipt_of(output) for output in outputs]
        if not (made[0] and made[0].entry) or made[0].entry.exists():
            continue
        recorded = [receipt.checksum if receipt else None for receipt in made]
        with suppress(UserError):  # a damaged output is not stored, and so is made again
            if recorded == [receipts.contents_of(output) for output in outputs]:
                store.deposit(made[0].entry, outputs)


def _write_orders(run: WorkflowRun, jobs: Sequence[Job]) -> None:
    """Write the hidden files that tell jobs whether they were forced, and who reads their model.

    Only a training whose model is temporary is told of its readers. It can then be skipped if the
    store has all their predictions.
    """
    forced = run.forced_among(jobs)
    predictions = {job for job in jobs if job.as_in_a_script.output.get("predictions")}
    # An oracle reuses the plain predictions, so it is forced along with them.
    forced |= {reader for job in forced & predictions for reader in job.readers}
    unforced = predictions - forced
    for job in jobs:
        if not job.is_due:
            continue
        model, order = job.outputs[0], receipts.beside(job.outputs[0], "order")
        readers = [reader for reader, files in job.readers.items() if model in files]
        may_skip = (
            job.is_temporary(model)
            and not job.is_target
            and all(reader in unforced and _has_rankings_of(job, reader) for reader in readers)
        )
        order.unlink(missing_ok=True)
        if may_skip:
            ORDER.write(order, (job in forced, [arguments_of(r.as_in_a_script) for r in readers]))
        elif job in forced:
            ORDER.write(order, (True, None))


def _has_rankings_of(training: Job, prediction: Job) -> bool:
    """Tell whether a training job's inputs include the rankings that a prediction job uses.

    The training job needs them to look that prediction up in the store.
    """
    return prediction.as_in_a_script.input.rankings in training.inputs
