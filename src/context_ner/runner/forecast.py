"""Forecasts the time and disk space that training and prediction will take on this machine.

This module also works out how many training and prediction jobs can run at once. That number
decides how many cores each job gets.
"""

import json
import shutil
import subprocess
import sys
import time
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from context_ner.errors import UserError
from context_ner.model.sources import Speed
from context_ner.progress import duration
from context_ner.runner.snakemake_internals import Job, WorkflowRun, tell_user
from context_ner.runner.workload import Work

LONG_STUDY_SECONDS = 1000
START_SECONDS, GPU_START_SECONDS = 6, 10  # the time that even a job with almost no work takes
# On one H100 GPU, running eight training jobs at once is this many times as fast as running them
# one after another.
SHARED_CARD_SPEEDUP = 4.7


def expects_gpu(run: WorkflowRun) -> bool:
    """Tell whether the time and memory of jobs should be estimated for a GPU.

    If the user gave `--resources gpu=N`, the answer is yes unless N is 0. Otherwise the answer is
    yes for jobs on a cluster, and no for jobs on this machine.
    """
    limit = run.limit_of("gpu")
    return not run.is_local if limit is None else bool(limit)


def share_of_cores(run: WorkflowRun, trains: bool) -> int:
    """Return the number of threads for a training or prediction job that is about to start.

    The cores are divided among the training and prediction jobs that can run now. For a training
    job (`trains` is true), they are divided among the training jobs only, because prediction jobs
    end sooner.
    """
    if not (run.is_main_process and run.is_local):
        return 1

    def is_ready(job: Job) -> bool:
        return not any(_is_a_model_job(other) and other.is_due for other in job.waits_for)

    due = filter(_is_a_model_job, run.due_jobs())
    ready = (job.param("workload") for job in due if is_ready(job))
    # At most one job per core can run at once. So the search stops after that many jobs, which
    # saves time in a large DAG.
    sharing = list(islice((work for work in ready if work.trained or not trains), run.cores))
    return run.cores // _at_once(run, sharing)


def announce_cost(run: WorkflowRun) -> None:
    """Print the time and disk space that the remaining jobs need, if those jobs will take long.

    If the user asked for the Snakemake target `cost`, print the forecast for all jobs, including
    finished ones, and exit.
    """
    is_asked = any(job.param("only_cost") for job in run.targets)
    jobs = _model_jobs(run.jobs if is_asked else run.due_jobs())
    if is_asked or sum(work.seconds() for work in jobs.values()) > LONG_STUDY_SECONDS:
        try:
            tell_user(_forecast(run, jobs) if jobs else "This study trains nothing.")
        except subprocess.SubprocessError as error:
            # A failed speed measurement need not stop the run. The jobs themselves may still work,
            # for example if they run on a cluster.
            cause = str(getattr(error, "stderr", "") or error).strip().splitlines()[-1]
            message = f"The cost is unknown, because the encoder could not be timed: {cause}"
            if is_asked:
                sys.exit(f"Error: {message}")
            tell_user(message)
        if is_asked:
            sys.exit()
        if sys.stderr.isatty():
            tell_user("Starting in 10 s. Ctrl-C stops it.")
            time.sleep(10)


def _model_jobs(jobs: Iterable[Job]) -> dict[Job, Work]:
    return {job: job.param("workload") for job in jobs if _is_a_model_job(job)}


def _is_a_model_job(job: Job) -> bool:
    """Tell whether a job is a training job or a prediction job."""
    work = job.param("workload")
    return bool(work and (work.trained or work.stored_megabytes))


def _at_once(run: WorkflowRun, works: list[Work]) -> int:
    """Return how many of these jobs the run's cores, memory and GPUs allow at the same time."""
    memory = max((work.megabytes(expects_gpu(run)) for work in works), default=1)
    room, gpus = (run.limit_of(n) or sys.maxsize for n in ("mem_mb", "gpu"))
    return int(max(1, min(len(works), run.cores, room // memory, gpus)))


def _forecast(run: WorkflowRun, jobs: dict[Job, Work]) -> str:
    """Measure the speed of the models, and return the text of the forecast.

    Raise UserError if the disk has too little free space.
    """
    tell_user("Timing the encoder on this machine, to tell what the study will cost...")
    works = sorted(jobs.values(), key=lambda work: work.trained)
    speeds = {model: _probe(work) for model, work in {w.model: w for w in works}.items()}
    seconds = [_seconds(work, speeds[work.model]) for work in works]
    at_once = _at_once(run, works) if run.is_local else run.cluster_jobs_at_once
    if not run.is_local:
        hours = f"the jobs add up to about {duration(sum(seconds))} here. A GPU takes far less."
    elif cards := speeds[works[0].model].cards:
        longest = max(sum(seconds) / min(at_once, cards * SHARED_CARD_SPEEDUP), *seconds)
        hours = f"about {duration(longest)} on the GPU, {at_once} at a time."
    else:
        longest = max(sum(seconds) / at_once, *seconds)
        hours = f"about {duration(longest)} on this CPU, {at_once} at a time."
        if longest > 24 * 60 * 60:
            hours += " No GPU was found: use one, or a cluster."
    # If a job's output already exists, its result is probably cached in the store (see store.py).
    # Such a job needs no more disk space.
    new = {job: work for job, work in jobs.items() if not Path(job.outputs[0]).exists()}
    models = {job: speeds[work.model].megabytes for job, work in new.items() if work.trained}
    kept = [job for job in models if job.param("settings").get("keep_models", True)]
    needed = sum(models[job] for job in kept)
    needed += 4 * max(models.values(), default=0) * (1 + min(at_once, len(models)))  # checkpoints
    needed += sum(work.stored_megabytes for work in new.values())
    free = shutil.disk_usage(".").free / 1e6
    trainings = sum(1 for work in works if work.trained > 0)
    text = (
        "\nEstimated cost (it will be lower if some results are already in the store):"
        f"\n  Trainings: {trainings}. Prediction jobs: {len(jobs) - trainings}.\n  Time: {hours}"
        f"\n  Disk: about {needed / 1000:.1f} GB more, of {free / 1000:.1f} GB free.\n"
    )
    if needed > free:
        raise UserError(f"The disk is too small. Make room, or set `keep_models: false`.{text}")
    return text


def _seconds(work: Work, speed: Speed) -> float:
    start = GPU_START_SECONDS if speed.cards else START_SECONDS
    return start + work.trained / speed.training + work.predicted / speed.predicting


def _probe(work: Work) -> Speed:
    """Measure a model's speed on this machine.

    The measurement runs in a separate process. Otherwise Snakemake's process would keep torch in
    memory, and might occupy a GPU, for the whole run.
    """
    arguments = json.dumps([work.model, *work.probe])
    command = [sys.executable, "-P", "-m", "context_ner.model.probe", arguments]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True)
    return Speed(*json.loads(done.stdout.splitlines()[-1]))
