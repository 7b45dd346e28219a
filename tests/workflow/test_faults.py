"""Real Snakemake runs that are killed, run out of room, or meet a damaged file."""

import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from functools import partial
from random import Random

import psutil
import pytest
from processes import still_running, wait_until

from context_ner.errors import explain
from context_ner.runner.locks import REGISTER, RUN_VARIABLE, clear_stale_locks

MODEL = "models/none/fold0/run0"


def save_checkpoints_often(study):
    study.edit("project/src/context_ner/model/checkpoints.py", "SAVES = 120", "SAVES = 0.2")


def test_a_study_killed_six_times_ends_with_the_same_metrics(baseline):
    study, baseline.preloads = baseline, False  # its jobs must be children of the run
    undisturbed = (study.results / "metrics.csv").read_bytes()
    study.forget_results()
    save_checkpoints_often(study)
    rng, log = Random(0), study.folder / "runs.log"

    def logged(text):
        return log.read_text().count(text)

    def is_time(attempt, jobs_done, trainings):
        """The moments follow the run's progress, so that they spread over it on any machine."""
        if not logged("resuming"):
            if any(study.results.glob("checkpoints/*/*/*.pt")):
                return logged("training on") > trainings
            if attempt >= 3:
                return False
        return logged("] done in") > jobs_done

    for attempt in range(6):
        with log.open("a") as file:
            run = study.start("metrics", "--cores=2", stdout=file, start_new_session=True)
        wait_until(
            partial(is_time, attempt, logged("] done in"), logged("training on")), seconds=120
        )
        time.sleep(rng.uniform(0, 0.5))
        assert run.poll() is None, log.read_text()
        jobs = psutil.Process(run.pid).children(recursive=True)
        (os.kill if attempt % 2 else os.killpg)(run.pid, signal.SIGKILL)
        run.wait()
        assert [job.cmdline() for job in still_running(jobs, after=30)] == []
    assert "resuming after step" in log.read_text() + study.run("metrics")
    assert (study.results / "metrics.csv").read_bytes() == undisturbed
    assert not [*study.results.rglob(".partial-*"), *study.results.rglob("*.pt")]


def test_a_live_run_keeps_its_lock(study):
    study.configure(training={"epochs": 9999})
    first = study.start("metrics", "--cores=1", stdout=subprocess.DEVNULL, start_new_session=True)
    try:
        assert wait_until(lambda: any(study.folder.glob(".snakemake/locks/*output*")), seconds=60)
        assert "cannot be locked" in study.run("metrics", succeeds=False)
    finally:
        os.killpg(first.pid, signal.SIGKILL)
        first.wait()


@pytest.mark.parametrize("holder", ["another machine", "a cluster"])
def test_a_lock_that_may_be_alive_elsewhere_is_kept(tmp_path, monkeypatch, holder):
    (tmp_path / "locks").mkdir()
    (tmp_path / "locks/0.output.lock").touch()
    if holder == "a cluster":
        program = "from context_ner.runner.locks import *; clear_stale_locks(Path(), False)"
        subprocess.run([sys.executable, "-c", program], cwd=tmp_path, check=True)
    else:
        (tmp_path / REGISTER).write_text("elsewhere\n")
    monkeypatch.setenv(RUN_VARIABLE, "")  # so that it is put back
    clear_stale_locks(tmp_path)
    assert (tmp_path / "locks/0.output.lock").exists()


@pytest.mark.parametrize("writing", ["model", "checkpoint"])
def test_a_full_disk_is_a_clear_error_and_leaves_no_output(study, writing):
    if writing == "checkpoint":
        save_checkpoints_often(study)
    study.configure(training={"epochs": 3})
    study.preloads = False  # so that the jobs inherit the limit
    room = (study.results / MODEL / "model.safetensors").stat().st_size // 2
    output = study.run(
        f"results/tiny/{MODEL}",
        succeeds=False,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (room, room)),
    )
    assert "Make room on the disk, then run again" in output
    assert "Traceback" not in output
    assert not (study.results / MODEL).exists()
    assert not [*study.results.rglob(".partial-*"), *study.results.rglob("*.pt")]


def test_a_damaged_model_is_named_and_deleting_it_carries_on(study, finished_study):
    with (study.results / MODEL / "model.safetensors").open("r+b") as file:
        file.seek(-64, os.SEEK_END)
        file.write(bytes(64))
    target = "results/tiny/predictions/none/fold0/run0/plain_k0.json"
    shutil.rmtree(study.folder / "results/.store")
    (study.folder / target).unlink()
    output = study.run(target, succeeds=False)
    assert f"Delete the folder results/tiny/{MODEL} and run again" in output
    assert "Traceback" not in output
    shutil.rmtree(study.results / MODEL)
    study.run(target)
    assert (study.folder / target).read_bytes() == (finished_study.folder / target).read_bytes()


def test_a_missing_step_is_made_again_with_all_that_follows(study):
    (study.results / "rankings/bm25/run0.json").unlink()
    plan = study.plan()
    assert plan["train"] == {"models/bm25/fold0/run0"}
    assert "draw" in plan


@pytest.mark.parametrize("text", ["CUDA out of memory. Tried to", "CUDA error: out of memory"])
def test_a_full_gpu_is_explained_and_a_bug_is_not(text):
    assert "The GPU is out of memory" in explain(RuntimeError(text))
    assert explain(RuntimeError("CUDA error: device-side assert triggered")) is None


def test_a_cache_folder_that_cannot_be_written_gives_one_message(empty):
    (empty.folder / "file").touch()
    variables = {"XDG_CACHE_HOME": str(empty.folder / "file")}
    output, _ = empty.start("--dry-run", variables=variables, stdout=subprocess.PIPE).communicate()
    assert "Set XDG_CACHE_HOME" in output
    assert len(output.splitlines()) == 1
