"""What rules ask for, and what the user is told before a long study."""

import os
import re
import shutil
from functools import partial

from builders import document

from context_ner.bundle import ROOT
from context_ner.corpus.conll import write_conll
from context_ner.corpus.documents import Document

MODEL_RULES = {"ask_model", "train", "predict", "predict_with_oracle"}


def test_the_cost_target_runs_no_job(empty, tiny_bert):
    paper = ["--configfile", str(ROOT / "studies/paper.yaml")]
    output = empty.run("cost", *paper, "--config", f"encoder={tiny_bert}")
    assert "Trainings: 120. Prediction jobs: 315." in output
    assert re.search(r"Time: about \d+ ", output)
    assert not (empty.folder / "results").exists()


def test_a_study_that_the_disk_cannot_hold_is_refused(empty, tiny_bert):
    empty.edit("project/src/context_ner/runner/forecast.py", 'shutil.disk_usage(".").free', "1e6")
    empty.configure(encoder=str(tiny_bert), correction={"model": None}, training={"epochs": 10**7})
    output = empty.run("metrics", succeeds=False)
    assert "The disk is too small. Make room, or set `keep_models: false`" in output
    assert "No GPU was found" in output
    assert not (empty.folder / "results").exists()


def test_a_lone_training_has_all_cores_and_several_share_them(empty):
    def threads(*arguments):
        jobs = re.findall(r"rule train:\n((?:    .*\n)*)", empty.run("-n", "--cores=8", *arguments))
        return [re.findall(r"threads: (\d+)", job) for job in jobs]

    assert threads() == [["8"]]
    assert threads("--config", "runs=2", "only_folds=[]") == [["2"]] * 4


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
    assert output.index("Estimated cost") < output.index("localrule download_corpus")


def test_every_rule_declares_its_needs_and_only_model_rules_want_a_gpu(empty):
    jobs = re.findall(r"rule (\w+):\n(?:    .*\n)*?    resources: (.*)", empty.run("--dry-run"))
    asked = {rule: dict(re.findall(r"(\w+)=(\d+)", text)) for rule, text in jobs if rule != "all"}
    assert len(asked) > 20
    memory = [int(asked[rule]["mem_mb"]) for rule in ("split", "score", "predict", "train")]
    assert memory == sorted(set(memory))
    assert all("mem_mb" in need for need in asked.values())
    assert {
        rule for rule, need in asked.items() if {"gpu", "runtime"} <= need.keys()
    } == MODEL_RULES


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
    study.edit(
        "project/src/context_ner/runner/planning.py", "psutil.virtual_memory().total", "400e6"
    )
    plots = [f"results/tiny/figures/figure_{number}.pdf" for number in (1, 2, 4)]
    output = study.run(*plots, "--force", "--cores=8")
    assert re.findall(r"Execute (\d+) jobs", output) == ["1", "1", "1"]


def test_no_download_is_sent_to_a_cluster(empty, tiny_bert, trained):
    empty.configure(encoder=str(tiny_bert), correction={"model": str(trained)})
    parts = ["corpus", "characters", "reference", "encoder", "ner_model", "nltk_data"]
    folders = [f"results/demo/downloads/{part}" for part in parts]
    empty.run(*folders, "--workflow-profile=cluster", "--cluster-generic-submit-cmd=false")
    assert all((empty.folder / folder).is_dir() for folder in folders)


def test_jobs_ask_for_the_memory_that_a_barely_trained_model_needs(empty, tiny_bert, stories):
    sentences = [sentence for story in stories for sentence in story.sentences]
    kinds = [document(f"Orla/B-T{n} left", name=str(n)).sentences[0] for n in range(12)]
    write_conll(empty.folder / "train.conll", Document("train", tuple(kinds)))
    write_conll(empty.folder / "test.conll", Document("test", tuple(sentences * 8)))
    empty.configure(
        corpus="train.conll",
        test_corpus="test.conll",
        encoder=str(tiny_bert),
        correction={"model": None},
        heuristics=["before"],
        oracles=[],
        training={"shared_on": ["before"], "epochs": 1, "learning_rate": 1e-7},
    )
    empty.preloads = False  # a forked job would count the libraries of all others
    output = empty.run("results/demo/scores/before/fold0/run0/plain_k1-2-4.csv")
    jobs = re.findall(
        r"rule (?:predict|score):\n(?: .*\n)*? +log: (.*)\n(?: .*\n)*?.*mem_mb=(\d+)", output
    )
    assert len(jobs) == 3
    for log, asked in jobs:
        [peak] = re.findall(r"with (\d+) MB", (empty.folder / log).read_text())
        assert int(peak) < int(asked), log
