"""What rules ask for, and what the user is told before a long study."""

import os
import re
import shutil
from functools import partial

import pytest

from context_ner.bundle import ROOT
from context_ner.errors import UserError
from context_ner.model.speed import Speed
from context_ner.runner.cost.forecast import Machine, forecast
from context_ner.runner.cost.workload import CorpusSize, Work

MODEL_RULES = {"ask_model", "train", "predict", "predict_with_oracle"}
CORPUS = CorpusSize(sentences=1000, words=17000)
CPU = Speed(training=100, predicting=400, megabytes=500, cards=0)
HOUR = Work(trained=360_000, models=1)


def told(jobs, keep_models=True, speed=CPU, at_once=2, free=1e6, submits=False):
    return forecast(jobs, CORPUS, keep_models, speed, Machine(at_once, free, submits))


def test_time_follows_the_speed_and_the_jobs_that_run_at_once():
    assert "about 6 hours on this CPU" in told([HOUR] * 12)
    assert "about 3 hours on this CPU" in told([HOUR] * 12, at_once=4)
    assert "about 60 minutes" in told([HOUR], at_once=8)
    assert "add up to about 12 hours" in told([HOUR] * 12, submits=True)
    assert "about 4 hours with one job on each GPU" in told(
        [HOUR] * 12, speed=Speed(100, 1, 1, 3), at_once=8
    )


def test_only_days_of_cpu_time_bring_advice():
    assert "No GPU was found" in told([HOUR] * 120)
    assert "GPU" not in told([HOUR] * 12)


def test_a_study_that_the_disk_cannot_hold_is_refused():
    with pytest.raises(UserError, match=r"(?s)keep_models: false.*65\.0 GB, of 20\.0 GB free"):
        told([HOUR] * 120, free=20_000)
    assert "about 6.0 GB" in told([HOUR] * 120, keep_models=False, free=20_000)


def test_the_cost_target_runs_no_job(empty, tiny_bert):
    paper = ["--configfile", str(ROOT / "studies/paper.yaml")]
    output = empty.run("cost", *paper, "--config", f"encoder={tiny_bert}")
    assert "Trainings: 120. Prediction jobs: 225." in output
    assert re.search(r"Time: about \d+ ", output)
    assert not (empty.folder / "results").exists()


def test_the_cost_target_fails_if_the_encoder_cannot_be_timed(empty, tiny_bert):
    shutil.copytree(tiny_bert, empty.folder / "broken")
    empty.edit("broken/config.json", '"model_type": "bert"', '"model_type": "unknown"')
    output = empty.run("cost", "--config", "encoder=./broken", succeeds=False)
    assert "Error: The cost is unknown" in output
    assert "Traceback" not in output


def test_a_long_study_tells_its_cost_before_its_first_job(empty, tiny_bert, server):
    empty.configure(
        corpus="dekker",
        mirror=server.url,
        encoder=str(tiny_bert),
        correction={"model": None},
        training={"epochs": 9999},
    )
    output = empty.run("metrics", "--cores=1", succeeds=False)
    assert output.index("What this will cost") < output.index("localrule download_corpus")


def test_every_rule_declares_its_needs_and_only_model_rules_want_a_gpu(empty):
    jobs = re.findall(r"rule (\w+):\n(?:    .*\n)*?    resources: (.*)", empty.run("--dry-run"))
    asked = {rule: dict(re.findall(r"(\w+)=(\d+)", text)) for rule, text in jobs if rule != "all"}
    assert len(asked) > 20
    memory = [int(asked[rule]["mem_mb"]) for rule in ("split", "score", "predict", "train")]
    assert memory == sorted(set(memory))
    assert int(asked["train"]["runtime"]) > int(asked["split"]["runtime"])
    assert all({"mem_mb", "runtime", "gpu"} <= need.keys() for need in asked.values())
    assert {rule for rule, need in asked.items() if need["gpu"] == "1"} == MODEL_RULES


def test_memory_grows_on_a_retry(study):
    (study.results / "split/documents.json").write_text("{")
    output = study.run("results/tiny/split/folds.json", "--retries=1", succeeds=False)
    first, second = map(int, re.findall(r"resources: .*?mem_mb=(\d+)", output))
    assert second == 2 * first


def test_no_more_jobs_run_at_once_than_the_machine_has_cores(study):
    plots = [f"results/tiny/figures/figure_{number}.pdf" for number in (1, 2)]
    one_core = partial(os.sched_setaffinity, 0, [min(os.sched_getaffinity(0))])
    output = study.run(*plots, "--force", "--cores=8", preexec_fn=one_core)
    assert re.findall(r"Execute (\d+) jobs", output) == ["1", "1"]


def test_no_more_jobs_run_at_once_than_the_machine_has_memory_for(study):
    study.edit("project/workflow/helpers/start.smk", "machine.memory_bytes()", "400e6")
    plots = [f"results/tiny/figures/figure_{number}.pdf" for number in (1, 2, 4)]
    output = study.run(*plots, "--force", "--cores=8")
    assert re.findall(r"Execute (\d+) jobs", output) == ["1", "1", "1"]


def test_no_download_is_sent_to_a_cluster(empty, tiny_bert, trained):
    empty.configure(encoder=str(tiny_bert), correction={"model": str(trained)})
    parts = ["corpus", "characters", "reference", "encoder", "ner_model", "nltk_data"]
    folders = [f"results/demo/downloads/{part}" for part in parts]
    empty.run(*folders, "--workflow-profile=cluster", "--cluster-generic-submit-cmd=false")
    assert all((empty.folder / folder).is_dir() for folder in folders)
