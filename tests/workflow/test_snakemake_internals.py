"""The undocumented parts of Snakemake that the workflow relies on."""

import os
import re
import subprocess
import sys
import tomllib

import pytest

from context_ner.bundle import PACKAGE, ROOT
from context_ner.errors import UserError
from context_ner.runner import snakemake_internals
from context_ner.runner.snakemake_internals import TESTED_VERSIONS, Job, WorkflowRun

SNAKEFILE = """
from context_ner.runner.snakemake_internals import WorkflowRun, call_after_planning

reading = WorkflowRun(workflow)
assert not (reading.has_module_prefix or reading.is_a_module) and reading.is_read_from_a_folder
assert (reading.given_config, reading.config_arguments) == ({"seed": 1}, ["seed=1"])
assert reading.config_files == []

def named(run):
    return {job.outputs[0]: job for job in run.jobs if job.outputs}

def add_reasons(run):
    assert not list(run.due_jobs()) or run.forced_among(run.jobs)
    jobs = named(run)
    jobs["a"].mark_output_missing("a")
    jobs["b"].mark_settings_changed()
    jobs["c"].mark_code_changed()
    jobs["d"].mark_input_changed()

def start(run):
    jobs, [target] = named(run), [job for job in run.targets if not job.outputs]
    a = jobs["a"]
    assert {name for name, job in jobs.items() if job.is_due} == set("abcdf")
    assert run.forced_among(run.jobs) == {jobs["f"]}
    assert target.is_target and not a.is_target and a in target.waits_for
    assert a.readers == {target: {"a"}} and "a" in target.inputs
    assert (a.param("size"), a.param("other", 2), a.logs, a.stage) == (1, 2, ["a.log"], "Snakefile")
    assert a.script.name == "touch.py" and target.script is None and a.number != target.number
    assert a.as_in_a_script.wildcards.name == "a" and not a.is_temporary(a.outputs[0])
    assert run.is_main_process and run.runs_jobs and run.is_local and not run.has_started_jobs
    assert run.state_folder.name == ".snakemake" and not run.is_locked
    assert (run.cores, run.limit_of("gpu"), run.limit_of("mem_mb")) == (3, 2, None)
    assert run.cluster_jobs_at_once > 0
    run.set_cores(1)
    run.set_limit("mem_mb", 5)
    assert (run.cores, run.limit_of("mem_mb")) == (1, 5)

call_after_planning(add_reasons, start)

rule all:
    input: list("abcdef")

rule touch:
    output: "{name,.}"
    log: "{name}.log"
    params: size=1
    script: "touch.py"

onsuccess:
    assert reading.has_started_jobs
"""


def test_snakemake_still_has_every_name_that_we_use(tmp_path):
    public = [name for cls in (Job, WorkflowRun) for name in vars(cls) if name[0] != "_"]
    assert [name for name in public if f".{name}" not in SNAKEFILE] == []
    (tmp_path / "Snakefile").write_text(SNAKEFILE)
    (tmp_path / "touch.py").write_text("open(snakemake.output[0], 'w').write('new')")
    os.utime(tmp_path / "touch.py", (0, 0))  # or it might count as newer than the outputs
    for name in "abcdef":
        (tmp_path / name).touch()
    options = ["--cores", "3", "--resources", "gpu=2", "--config", "seed=1", "--forcerun", "f"]
    command = [sys.executable, "-m", "snakemake", *options]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert [name for name in "abcdef" if (tmp_path / name).read_text()] == list("abcdf")


def test_a_run_stops_if_snakemake_does_not_call_the_hook(baseline):
    file = "project/src/context_ner/runner/snakemake_internals.py"
    baseline.edit(file, "DAG.init = ", "DAG.renamed = ")
    assert "without calling context-ner" in baseline.run("metrics", succeeds=False)
    assert (baseline.results / "metrics.csv").exists()


def test_only_tested_versions_are_allowed(monkeypatch):
    needs = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    major, minor = TESTED_VERSIONS[-1].split(".")
    assert f"snakemake>={TESTED_VERSIONS[0]},<{major}.{int(minor) + 1}" in needs
    monkeypatch.setattr(snakemake_internals, "version", lambda _: f"{major}.{int(minor) + 1}.0")
    with pytest.raises(UserError, match="works only with"):
        snakemake_internals.check_version()


def test_no_other_file_reaches_into_snakemake():
    files = [*PACKAGE.rglob("*.py"), *(ROOT / "workflow").rglob("*.smk"), ROOT / "Snakefile"]
    reaching = r"\b(workflow|dag)\.[a-z_]|\._(job|workflow)\b|from snakemake\.(?!utils)"
    found = [file.name for file in files if re.search(reaching, file.read_text())]
    assert found == ["snakemake_internals.py"]
