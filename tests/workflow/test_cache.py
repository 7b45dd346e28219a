"""The cache's guarantees, in real runs: no stale result passes, and no edit costs finished work."""

import shutil
import subprocess

import pandas as pd
import pytest
import yaml
from builders import read_csv, save_as_a_spreadsheet_would
from workspace import store

from context_ner import Recognizer, UserError
from context_ner.bundle import ROOT
from context_ner.model.recipe import TRAINING_RECORD

MODEL = "models/none/fold0/run0"
SOURCE = "project/src/context_ner"
METRICS = "results/tiny/metrics.csv"
COSTLY = {"train", "predict"}


def scores(study):
    return (study.results / "metrics.csv").read_bytes()


def settings(study):
    return yaml.safe_load((study.results / "provenance/config.yaml").read_text())


def test_a_copy_without_snakemakes_record_makes_again_what_changed(baseline):
    shutil.rmtree(baseline.folder / ".snakemake")
    assert baseline.plan("metrics") == {}
    gold = pd.read_csv(baseline.results / "counts.csv")["gold"].sum()
    baseline.configure(training={"epochs": 1})
    for book in (baseline.folder / "books").glob("*.conll"):
        book.write_text(book.read_text().replace("B-LOC", "O").replace("I-LOC", "O"))
    assert baseline.computed(METRICS) == COSTLY
    assert TRAINING_RECORD.read(baseline.results / MODEL / "training.json").recipe.epochs == 1
    assert pd.read_csv(baseline.results / "counts.csv")["gold"].sum() < gold


def test_results_that_are_put_back_from_a_backup_do_not_pass_as_new(baseline):
    shutil.copytree(baseline.results, baseline.folder / "backup")
    baseline.configure(decodings=["pooled"])
    assert baseline.computed(METRICS) == set()
    shutil.copytree(baseline.folder / "backup", baseline.results, dirs_exist_ok=True)
    assert "score" in baseline.plan(METRICS)


def test_an_edited_prediction_that_is_put_back_with_its_old_date_is_scored_again(baseline):
    file, before = baseline.results / "predictions/none/fold0/run0/plain_k0.json", scores(baseline)
    backup = shutil.copy2(file, baseline.folder)
    file.write_text(file.read_text().replace("B-PER", "B-LOC"))
    baseline.run(METRICS)
    assert scores(baseline) != before
    shutil.copy2(backup, file)
    baseline.run(METRICS)
    assert scores(baseline) == before


def test_weights_are_read_only_and_are_refused_once_they_were_replaced(baseline):
    weights = baseline.results / MODEL / "model.safetensors"
    assert not weights.stat().st_mode & 0o222
    weights.chmod(0o644)
    weights.write_bytes(weights.read_bytes()[:-4] + bytes(4))
    with pytest.raises(UserError, match="is not as the workflow wrote it"):
        Recognizer.from_pretrained(weights.parent)


def test_an_edited_retriever_is_run_again_in_a_copy_without_hidden_files(baseline):
    (baseline.folder / "mine.py").write_text(
        "def first(sentences, rng, model):\n"
        "    return [[0] if n else [] for n in range(len(sentences))]\n"
    )
    baseline.configure(heuristics=["mine:first"], k=[1], training={"shared_on": ["none"]})
    baseline.run("metrics")
    for hidden in [baseline.folder / ".snakemake", *baseline.folder.glob("results/**/.*")]:
        shutil.rmtree(hidden) if hidden.is_dir() else hidden.unlink(missing_ok=True)
    baseline.edit("mine.py", "[0] if n", "[n - 1] if n")
    assert baseline.computed("metrics") == {"download_encoder", "predict"}


def test_a_study_keeps_its_revision_of_a_hub_model_and_a_new_study_takes_the_newer(
    baseline, trained
):
    cached, old, new = baseline.folder / "hub/models--me--bert", "a" * 40, "b" * 40
    shutil.copytree(baseline.folder / "bert", cached / "snapshots" / old)
    shutil.copytree(trained, cached / "snapshots" / new)
    (cached / "refs").mkdir()

    def run(*arguments):
        hub = {"HF_HUB_CACHE": str(cached.parent)}
        process = baseline.start(*arguments, variables=hub, stdout=subprocess.PIPE)
        output, _ = process.communicate()
        assert process.returncode == 0, output
        return output

    baseline.preloads = False  # a preloaded library has already read where the cache is
    baseline.configure(encoder="me/bert")
    (cached / "refs/main").write_text(old)
    run("metrics")
    before = scores(baseline)
    (cached / "refs/main").write_text(new)
    output = run("results/tiny/report.html", "--forcerun", "download_encoder")
    assert f"name me/bert@{new}" in output
    assert ("training on" in output, scores(baseline)) == (False, before)
    assert old in (baseline.results / "report.html").read_text()
    assert "training on" in run("metrics", "--config", "study=second")


def test_decisions_apply_in_a_copy_without_snakemakes_record(baseline):
    baseline.run("corrected")
    shutil.rmtree(baseline.folder / ".snakemake")
    rows = read_csv(baseline.results / "correction/sheet.csv")
    planted = dict.fromkeys(["baker", "boy", "father", "guard", "keeper", "mother"], "accept")
    save_as_a_spreadsheet_would(baseline.folder / "review/tiny/mine.csv", rows, planted)

    def persons():
        return sum(
            f.read_text().count("B-PER") for f in (baseline.results / "corrected").glob("*.conll")
        )

    before = persons()
    assert "They changed 6" in baseline.run("review")
    assert persons() == before - 6


def test_a_decision_that_changes_no_tag_trains_nothing(baseline):
    baseline.run("corrected")
    rows = read_csv(baseline.results / "correction/sheet.csv")
    save_as_a_spreadsheet_would(baseline.folder / "review/tiny/a.csv", rows, {"guard": "reject"})
    assert "train" in baseline.plan("metrics")
    assert baseline.computed("metrics") == set()


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        ({"encoder": "no/such-model"}, "Could not load the encoder"),
        ({"training": {"learning_rate": 1e30}}, "Lower training.learning_rate"),
    ],
)
def test_a_mistake_fails_for_every_target_and_undoing_it_costs_nothing(baseline, mistake, message):
    config, before = (baseline.folder / "config.yaml").read_text(), scores(baseline)
    baseline.configure(**mistake)
    for target in ("metrics", METRICS):
        output = baseline.run(target, succeeds=False)
        assert message in output
        assert "Traceback" not in output
    (baseline.folder / "config.yaml").write_text(config)
    assert baseline.computed(METRICS) == set()
    assert scores(baseline) == before
    assert (baseline.results / MODEL / "model.safetensors").exists()


def test_a_report_is_not_offered_under_settings_that_failed(study):
    study.configure(encoder="no/such-model")
    for target in ("results/tiny/downloads/encoder", "results/tiny/report.html"):
        assert "Could not load" in study.run(target, succeeds=False)


def test_provenance_and_the_summaries_beside_it_are_of_the_same_models(baseline):
    report, figure = baseline.results / "report.html", baseline.results / "figures/figure_1.png"
    baseline.configure(seed=1)
    baseline.run("results/tiny/report.html")
    assert settings(baseline)["seed"] == 1
    [model] = read_csv(baseline.results / "provenance/models.csv")
    assert model["sha256"] in (baseline.results / MODEL / ".checksums.json").read_text()
    assert (
        model["precision"]
        == TRAINING_RECORD.read(baseline.results / MODEL / "training.json").precision
    )
    assert model["precision"] in ("float32", "bfloat16")
    baseline.configure(seed=0)
    assert baseline.computed(METRICS) == set()
    assert settings(baseline)["seed"] == 0
    assert not (report.exists() or figure.exists())


def test_another_corpus_under_the_same_name_costs_the_first_nothing(baseline):
    baseline.run("model")
    before = scores(baseline)
    shutil.copytree(
        baseline.folder / "books",
        baseline.folder / "other",
        ignore=shutil.ignore_patterns("The[LS]*"),
    )
    (baseline.folder / "other.yaml").write_text("corpus: other\n")
    assert "--model" not in baseline.run("metrics", "--configfile", "other.yaml", display=True)
    assert scores(baseline) != before
    assert "train_on_corpus" in baseline.plan("model", "--configfile", "other.yaml")
    assert baseline.computed("metrics", "model") == set()
    assert scores(baseline) == before


def test_a_model_that_is_not_kept_is_trained_again_only_for_a_new_prediction(baseline):
    shutil.rmtree(baseline.folder / "results/.store/train")
    shutil.rmtree(baseline.results / "models")
    baseline.configure(keep_models=False, heuristics=["before"], training={"shared_on": ["none"]})
    baseline.run("metrics")
    weights = (baseline.folder / "results").rglob("model.safetensors")
    assert not [file for file in weights if {"train", "models"} & set(file.parts)]
    assert baseline.plan("metrics") == {}
    assert baseline.computed("metrics", "--forcerun", "split") == set()
    baseline.configure(k=[1, 3])
    assert baseline.computed("metrics") == COSTLY
    assert not (baseline.results / MODEL).exists()


def test_edited_training_code_gives_new_results_once_forced_or_given_a_version(baseline):
    before = scores(baseline)
    baseline.edit(f"{SOURCE}/model/training_loop.py", "WARMUP_SHARE = 0.1", "WARMUP_SHARE = 0.9")
    assert baseline.plan("metrics") == {}
    assert baseline.computed("metrics", "--forcerun", "train") == COSTLY
    assert scores(baseline) != before
    baseline.edit(f"{SOURCE}/steps/prediction.py", '"predict", 1', '"predict", 2')
    assert baseline.computed("metrics") == {"predict"}


def test_a_study_that_is_moved_without_its_store_keeps_its_models(baseline):
    shutil.rmtree(baseline.folder / "results/.store")
    shutil.rmtree(baseline.project)
    baseline.install("another place")
    assert baseline.computed("metrics", "--forcerun", "download_corpus") == set()


def test_the_store_lists_its_results_and_frees_the_unused(baseline):
    baseline.configure(training={"epochs": 1})
    baseline.run("metrics")
    rows = [line.split()[:3] for line in store(baseline).splitlines()[1:-1]]
    uses = [f"{step} {use}" for step in ("predict", "train") for use in ("tiny", "unused")]
    assert sorted(" ".join(row[1:]) for row in rows) == ["download tiny", *uses]
    size = (baseline.results / MODEL / "model.safetensors").stat().st_size / 1e6
    assert all(float(row[0]) == pytest.approx(size, abs=0.1) for row in rows if row[1] == "train")
    store(baseline, "--free")
    assert len(store(baseline).splitlines()) == 2 + 3
    assert baseline.computed("metrics", "--forcerun", "split") == set()


def test_a_dry_run_writes_nothing(study, empty):
    def files(workspace):
        found = [workspace.folder / name for name in ("results", "review")]
        return {
            f: f.stat().st_mtime_ns
            for folder in found
            for f in (folder, *folder.rglob("*"))
            if f.exists()
        }

    rows = read_csv(sheet := study.results / "correction/sheet.csv")
    save_as_a_spreadsheet_would(sheet, rows, {"guard": "accept"})
    shutil.rmtree(study.results / "corrected")
    study.configure(keep_models=False)
    before = files(study)
    assert "train" in study.plan("--forceall")
    study.run("--list-rules")
    assert files(study) == before
    assert empty.plan("all", "results/reference/paper/report.html")
    assert not files(empty)


def test_a_shipped_study_means_the_same_in_any_folder(empty):
    empty.configure(correction={"types": {"ORG": "O"}}, reading={"split_sentences": True})
    best = ["--configfile", str(ROOT / "studies/best.yaml"), "--config", "corpus=demo"]
    empty.run("results/best/split/documents.json", *best)
    assert "B-ORG" in (empty.folder / "results/best/split/documents.json").read_text()
