"""The first run in a folder that an earlier release left. See tests/released/README.md."""

import shutil
import tarfile
from pathlib import Path

import pytest
from builders import read_csv
from workspace import store

from context_ner import Recognizer

RELEASED = Path(__file__).parents[1] / "released"
MODEL = "models/shared/fold0/run0"
CORRECTION = {"download_ner_model", "ask_model"}  # version 0.4 reads that model differently


def unpacked(workspace, version):
    with tarfile.open(RELEASED / f"folder-{version}.tar.xz") as archive:
        archive.extractall(workspace.folder, filter="data")
    return workspace


def contents(study, *patterns):
    files = (file for pattern in patterns for file in study.results.glob(pattern))
    return {file: file.read_bytes() for file in files if not file.name.startswith(".")}


@pytest.mark.parametrize(
    ("version", "has_record"), [("0.2.0", True), ("0.2.0", False), ("0.1.0", True)]
)
def test_an_upgrade_keeps_models_and_scores_and_trains_nothing(empty, version, has_record):
    study = unpacked(empty, version)
    kept = ["metrics.csv", f"{MODEL}/*", "predictions/*/*/*/*"] + ["model/*"] * has_record
    before = contents(study, *kept)
    if not has_record:
        shutil.rmtree(study.folder / ".snakemake")
    computed = study.computed("metrics", *["model"] * has_record)
    assert computed == CORRECTION | (set() if has_record else {"download_encoder"})
    assert contents(study, *kept).items() >= before.items()  # model/ also gets its method
    assert read_csv(study.results / "provenance/models.csv")[0]["torch"] == "2.13.0+cpu"


def test_a_store_of_version_0_3_serves_every_training_and_prediction(empty):
    study = unpacked(empty, "0.3.0")
    kept = ["metrics.csv", "controls.csv", "model/*", f"{MODEL}/*", "predictions/*/*/*/*"]
    before = contents(study, *kept)
    assert Recognizer.from_study(study.results).predict("Orla left Vell.")
    assert study.computed("metrics", "model") == set()
    assert contents(study, *kept).items() >= before.items()


def test_a_model_of_version_0_3_that_was_moved_without_its_store_is_kept(empty):
    study = unpacked(empty, "0.3.0")
    shutil.rmtree(study.folder / "results/.store")
    before = contents(study, "model/*")
    assert "train_on_corpus" not in study.computed("model")
    assert contents(study, "model/*").items() >= before.items()


def test_models_that_no_job_has_asked_for_yet_are_not_freed(empty):
    study = unpacked(empty, "0.2.0")
    study.run("corrected")
    store(study, "--free")
    assert study.computed("metrics", "model") == set()


def test_a_mistake_in_the_first_run_costs_nothing_even_if_models_were_not_kept(empty):
    study = unpacked(empty, "0.2.0")
    shutil.rmtree(study.results / "models")
    before = contents(study, "metrics.csv")
    study.configure(keep_models=False, training={"learning_rate": 1e30})
    study.run("metrics", succeeds=False)
    study.configure(training={"learning_rate": 5e-3})
    assert study.computed("metrics") == set()
    assert contents(study, "metrics.csv") == before


def test_an_old_model_does_not_pass_for_one_of_other_settings(empty):
    study = unpacked(empty, "0.2.0")
    shutil.rmtree(study.folder / ".snakemake")
    study.configure(training={"epochs": 1})
    study.edit("results/tiny/provenance/config.yaml", "epochs: 4", "epochs: 1")  # as 0.2 could
    assert "train" in study.computed(f"results/tiny/{MODEL}")
