"""A tiny study through a real Slurm. `make test-slurm` runs these; `make test` does not."""

import re
import subprocess
import tempfile
import time
from pathlib import Path

import pytest
from processes import wait_until

CLUSTER = Path(__file__).with_name("cluster.sh")
NO_WAITING = ["--seconds-between-status-checks=2", "--latency-wait=5"]
PROFILES = {
    "slurm": ["--workflow-profile=slurm", "--slurm-init-seconds-before-status-checks=2"],
    "cluster": ["--workflow-profile=cluster"],
}


def slurm(*command):
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout


@pytest.fixture
def submitted(monkeypatch):
    """Starts an empty cluster. Calling it gives what each job so far was allotted."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)  # munge refuses a private folder, such as pytest's
        monkeypatch.setenv("SLURM_TEST_DIR", folder)
        try:
            subprocess.run([CLUSTER, "up"], check=True)
            yield lambda: re.findall(r" TRES=(\S+)", slurm("scontrol", "show", "jobs"))
        finally:
            subprocess.run([CLUSTER, "down"], check=True)


@pytest.fixture
def local_metrics(study):
    study.configure(oracles=["samenoun"])
    study.run("metrics")
    metrics = (study.results / "metrics.csv").read_bytes()
    study.forget_results()
    return metrics


def test_the_slurm_profile_gives_the_local_metrics(study, local_metrics, submitted):
    study.run("metrics", *PROFILES["slurm"], *NO_WAITING)
    assert (study.results / "metrics.csv").read_bytes() == local_metrics
    # Three trainings, three predictions and an oracle. No small job.
    assert len(submitted()) == 7
    assert slurm("scontrol", "show", "jobs").count("TresPerJob=gres:gpu:1") == 7


def test_the_generic_profile_gives_the_local_metrics_without_gpus(study, local_metrics, submitted):
    study.run("metrics", *PROFILES["cluster"], *NO_WAITING, "--resources", "gpu=0")
    assert (study.results / "metrics.csv").read_bytes() == local_metrics
    assert len(submitted()) == 7
    assert "gpu" not in slurm("scontrol", "show", "jobs").replace(str(study.folder), "")


@pytest.mark.parametrize("profile", PROFILES)
def test_a_cancelled_training_resumes_with_more_memory(study, finished_study, submitted, profile):
    study.edit("project/src/context_ner/model/checkpoints.py", "SAVES = 120", "SAVES = 0")
    model = "results/tiny/models/bm25/fold0/run0"
    run = study.start(model, "--force", *PROFILES[profile], *NO_WAITING, stdout=subprocess.PIPE)
    while not (study.results / "checkpoints/bm25/fold0/run0.pt").exists():
        assert run.poll() is None, run.stdout.read()
        time.sleep(0.05)
    slurm("scancel", "--partition=main")
    output, _ = run.communicate(timeout=300)
    assert run.returncode == 0, output
    assert "resuming after step" in (study.results / "logs/train/bm25/fold0/run0.log").read_text()
    weights = [
        (s.folder / model / "model.safetensors").read_bytes() for s in (study, finished_study)
    ]
    assert weights[0] == weights[1]
    first, second = (int(re.search(r"mem=(\d+)M", job)[1]) for job in submitted())
    assert second == 2 * first


@pytest.mark.parametrize("profile", PROFILES)
@pytest.mark.parametrize("rule", ["train", "predict"])
def test_a_refused_job_shows_its_cause(baseline, submitted, profile, rule):
    too_much = ["--retries=0", "--set-resources", f"{rule}:mem_mb=999999", "--forcerun", rule]
    output = baseline.run(
        "metrics", *PROFILES[profile], *NO_WAITING, *too_much, display=True, succeeds=False
    )
    assert "Memory specification can not be satisfied" in output
    assert "done in" not in output  # as the log of the last run says


@pytest.mark.parametrize("profile", PROFILES)
def test_a_killed_job_shows_its_cause(baseline, submitted, profile):
    baseline.configure(training={"epochs": 9999})
    arguments = ["metrics", *PROFILES[profile], *NO_WAITING, "--retries=0"]
    run = baseline.start(*arguments, display=True, stdout=subprocess.PIPE)
    log = baseline.results / "logs/train/none/fold0/run0.log"
    assert wait_until(
        lambda: log.exists() and re.search(r"\d{5} steps", log.read_text()), seconds=120
    )
    slurm("scancel", "--partition=main")
    output, _ = run.communicate(timeout=300)
    assert run.returncode
    assert "The job `train` failed" in output
    assert "CANCELLED" in output
