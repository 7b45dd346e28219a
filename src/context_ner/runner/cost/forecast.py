"""What a study will cost on this machine, in time and disk."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass

from context_ner.errors import UserError
from context_ner.model.speed import Speed
from context_ner.runner.cost.workload import CorpusSize, EncoderSize, Work

LONG_STUDY_OPERATIONS = 5e13  # about a quarter of an hour of one core
SECONDS_TO_START_A_JOB = 6
CHECKPOINT_SIZE = 3  # in models: the weights, and the optimiser's two moments
DAY = 86400


@dataclass(frozen=True)
class Machine:
    jobs_at_once: int
    free_megabytes: float
    submits_jobs: bool


def is_long(jobs: Sequence[Work], encoder: EncoderSize) -> bool:
    return sum(job.operations(encoder) for job in jobs) > LONG_STUDY_OPERATIONS


def probe_speed(encoder: str, length: int, batch_size: int, bfloat16: bool) -> Speed:
    """In a process of its own, so that Snakemake does not hold torch, or a GPU, all run long."""
    arguments = json.dumps([encoder, length, batch_size, bfloat16])
    command = [sys.executable, "-P", "-m", "context_ner.model.probe", arguments]
    environment = {**os.environ, "OMP_NUM_THREADS": "1"}
    try:
        done = subprocess.run(command, env=environment, capture_output=True, text=True, timeout=120)
    except subprocess.TimeoutExpired as error:
        raise UserError("it took over two minutes. The machine is slow or busy.") from error
    if done.returncode:
        raise UserError("\n".join(done.stderr.splitlines()[-2:]) or "the process was killed.")
    return Speed(**json.loads(done.stdout.splitlines()[-1]))


def forecast(
    jobs: Sequence[Work], corpus: CorpusSize, keep_models: bool, speed: Speed, machine: Machine
) -> str:
    """A message for the user. Refuses a study that the disk cannot hold."""
    models = sum(job.models for job in jobs)
    in_training = min(models, machine.jobs_at_once)
    checkpoints = in_training + bool(models)  # a new one is written beside the old
    stored = (models if keep_models else in_training) + CHECKPOINT_SIZE * checkpoints
    bytes_per_prediction = 170 + 10 * corpus.words / corpus.sentences
    predictions = sum(job.predictions for job in jobs) * bytes_per_prediction / 1e6
    megabytes = (1 + stored) * speed.megabytes + predictions
    lines = [
        "What this will cost:",
        f"Trainings: {models}. Prediction jobs: {len(jobs) - models}.",
        *_describe_time(jobs, speed, machine),
        f"Disk: about {megabytes / 1000:.1f} GB, of {machine.free_megabytes / 1000:.1f} GB free.",
    ]
    text = "\n  ".join(lines)
    if megabytes > machine.free_megabytes:
        advice = "set `keep_models: false`" if keep_models else "run fewer jobs at once"
        raise UserError(f"The disk cannot hold this study. Make room, or {advice}.\n{text}")
    return text


def _describe_time(jobs: Sequence[Work], speed: Speed, machine: Machine) -> list[str]:
    trainings = [job.trained / speed.training for job in jobs]
    total = sum(trainings) + sum(job.predicted / speed.predicting for job in jobs)
    total += SECONDS_TO_START_A_JOB * len(jobs)
    if machine.submits_jobs:
        device = "GPU" if speed.cards else "CPU, one core a job. A GPU takes far less"
        return [f"Time: the jobs add up to about {_duration(total)} on this machine's {device}."]
    if speed.cards:
        time = _duration(total / min(speed.cards, machine.jobs_at_once))
        return [f"Time: about {time} with one job on each GPU, and less as jobs share them."]
    seconds = max(total / machine.jobs_at_once, *trainings)
    lines = [f"Time: about {_duration(seconds)} on this CPU, {machine.jobs_at_once} at a time."]
    if seconds > DAY:
        lines.append("No GPU was found. Use one, or a cluster, or start from the `laptop` study.")
    return lines


def _duration(seconds: float) -> str:
    for unit, length in (("days", DAY), ("hours", 3600)):
        if seconds >= 2 * length:
            return f"{seconds / length:.0f} {unit}"
    return f"{max(2, round(seconds / 60))} minutes"
