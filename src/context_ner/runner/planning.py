"""Marks outdated jobs and prepares a run, after Snakemake has built its DAG (graph) of jobs.

A receipt is a hidden file that records the settings, inputs and code from which an output was made.
The store is a cache of the results of costly jobs. A study is the set of experiments that one
config file describes.
"""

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

    `adopt` is called with the results folder of each study. If an earlier release of context-ner
    wrote that folder, `adopt` imports its results into the store.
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
    """Set resource limits, print the cost forecast and update the store, before any job starts."""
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
    """Return the jobs that run context-ner's own scripts.

    A user's workflow may import this workflow and add jobs of its own. Those jobs are left out,
    because they write no receipts.
    """
    return [job for job in run.jobs if job.outputs and job.script and _is_ours(job.script)]


@cache
def _is_ours(script: Path) -> bool:
    return script.is_file() and b"context_ner.runner.job" in script.read_bytes()


def _fit_to_this_machine(run: WorkflowRun) -> None:
    """Limit the run to the cores and memory that this machine has.

    Snakemake would otherwise start as many jobs as --cores says, even on a smaller machine.

    This function also sets an environment variable that tells the jobs whether `--resources gpu=N`
    asked for a GPU or ruled one out.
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
    """Copy the finished outputs of costly jobs into the store, if they are missing from it.

    They may be missing because a study's folder was moved here from another working folder. The
    copying must happen before any job starts, because Snakemake deletes the outputs of a job that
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
    """Write the orders, which are hidden files that give jobs facts about the DAG.

    An order tells a job whether the user forced that job to rerun.

    If a training job's model is a temporary output, the order also lists the prediction jobs that
    use the model. The training can then be skipped if the store has the results of all those
    prediction jobs.
    """
    forced = run.forced_among(jobs)
    predictions = {job for job in jobs if job.as_in_a_script.output.get("predictions")}
    # An oracle job, which picks context by using the gold tags, reuses the output of an ordinary
    # prediction job. So forcing a prediction job also forces the jobs that read its output.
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
    """Tell whether a training job's inputs include the rankings file of a prediction job.

    That file ranks the context sentences of each sentence. The training job needs the file in order
    to look up the prediction job's result in the store.
    """
    return prediction.as_in_a_script.input.rankings in training.inputs
