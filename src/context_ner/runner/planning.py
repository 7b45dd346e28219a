"""What happens between Snakemake's building of the DAG and its first job.

Snakemake's record of what is up to date is lost with .snakemake/, and takes a failed job for a
finished one. So the receipts give it further reasons to rerun. It has no hook for that, since
`onstart` comes too late and never under `module`; `check_receipts_in_every_dag` adds one.
"""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partialmethod
from pathlib import Path
from typing import Any

import psutil
from snakemake.dag import DAG
from snakemake.io import is_flagged
from snakemake.persistence import ParamsChange
from snakemake.utils import available_cpu_count

from context_ner.errors import UserError, stopping_at_a_user_error
from context_ner.files.storage import digest
from context_ner.runner import locks, receipts, store
from context_ner.runner.display import LogHandler
from context_ner.runner.forecast import announce_cost
from context_ner.runner.job import ORDER, arguments_of

_build = DAG.init


def check_receipts_in_every_dag(adopt: Callable[[Path], None]) -> None:
    """`adopt` enters the results of an earlier release into the store."""
    DAG.init = partialmethod(_build_and_check, adopt)


async def _build_and_check(dag: Any, adopt: Callable[[Path], None], progress: bool = False) -> None:
    workflow, forced_files = dag.workflow, set(dag.forcefiles)  # before it adds a killed job's
    await _build(dag, progress)
    if not workflow.is_main_process:
        return
    jobs = [job for job in dag.jobs if job.output and _writes_receipts(job.rule)]
    version_of = cache(receipts.version_of)
    for job in jobs:
        _add_reasons(job, dag.reason(job), version_of)
    await dag.update_needrun()
    if not workflow.executor_plugin or workflow.dryrun or workflow.touch:
        return
    _fit_to_this_machine(workflow)
    with stopping_at_a_user_error():
        announce_cost(dag)
        locks.clear_stale_locks(workflow.persistence.path, workflow.local_exec)
        if not workflow.persistence.locked:
            for results in {Path(*Path(job.output[0]).parts[:2]) for job in jobs}:
                adopt(results)
            _store_what_the_store_lacks(jobs)
            _write_orders(dag, jobs, forced_files)
    if LogHandler.active:
        LogHandler.active.start(dag)


@cache
def _writes_receipts(rule: Any) -> bool:
    script = Path(str(rule.basedir), str(rule.script))
    return script.is_file() and b"context_ner.runner.job" in script.read_bytes()


def _add_reasons(job: Any, reason: Any, version_of: Any) -> None:
    for output in job.output:
        receipt = receipts.receipt_of(output)
        if not (Path(output).exists() or is_flagged(output, "temp")):
            reason.missing_output.add(output)
        elif not receipt or receipt.settings != digest(job.params.get("settings", {})):
            reason.params_changed = reason.params_changed or ParamsChange(only_new={"settings"})
        else:
            code, inputs = receipt.code, dict.fromkeys(job.input)
            reason.code_changed |= [*code.values()] != [*map(receipts.code_checksum, code)]
            reason.input_changed |= [*receipt.inputs.values()] != [*map(version_of, inputs)]
            reason.input_changed |= not all(map(Path.exists, receipt.copies))


def _fit_to_this_machine(workflow: Any) -> None:
    """Snakemake would start as many jobs as --cores says, even on a smaller machine."""
    if (gpus := workflow.global_resources.get("gpu").value) is not None:
        os.environ.update({"CONTEXT_NER_WANTS_GPU": "1"} if gpus else {"CUDA_VISIBLE_DEVICES": ""})
    if workflow.local_exec:
        workflow.register_resource("_cores", min(workflow.cores, available_cpu_count()))
    if workflow.local_exec and workflow.global_resources.get("mem_mb").value is None:
        limits = [psutil.virtual_memory().total]
        for file in ("memory.max", "memory/memory.limit_in_bytes"):  # a container's, if any
            with suppress(OSError, ValueError):
                limits.append(int(Path("/sys/fs/cgroup", file).read_text()))
        workflow.register_resource("mem_mb", round(0.85 * min(limits) / 1e6))


def _store_what_the_store_lacks(jobs: list[Any]) -> None:
    """As after a study was moved without it. Snakemake deletes the outputs of a job that reruns."""
    for outputs in ([*map(Path, job.output)] for job in jobs):
        made = [receipts.receipt_of(output) for output in outputs]
        if not (made[0] and made[0].entry) or made[0].entry.exists():
            continue
        with suppress(UserError):  # a damaged one is made again
            if [each and each.checksum for each in made] == [*map(receipts.contents_of, outputs)]:
                store.deposit(made[0].entry, outputs)


def _write_orders(dag: Any, jobs: list[Any], forced_files: set[str]) -> None:
    forced = {j for j in jobs if j.rule in dag.forcerules or not forced_files.isdisjoint(j.output)}
    predictions = {job for job in jobs if job.output.get("predictions")}
    forced |= {j for job in forced & predictions for j in dag.depending[job]}  # oracles reuse them
    unforced = predictions - forced
    for job in filter(dag.needrun, jobs):
        model, order = job.output[0], receipts.beside(job.output[0], "order")
        readers = [other for other, files in dag.depending[job].items() if model in files]
        may_skip = is_flagged(model, "temp") and job not in dag.targetjobs
        may_skip &= all(j in unforced and j.input.rankings in job.input for j in readers)
        order.unlink(missing_ok=True)
        if job in forced or may_skip:
            ORDER.write(order, (job in forced, [*map(arguments_of, readers)] if may_skip else None))
