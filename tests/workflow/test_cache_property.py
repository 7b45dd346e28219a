"""After any edits, failures and targets, the results equal the last config, run afresh."""

import os
import shutil
import time
from random import Random

import pytest

SETTINGS = [
    {"seed": 1},
    {"training": {"epochs": 3}},
    {"training": {"shared_on": ["none", "before"]}},
    {"heuristics": ["before"], "k": [1]},
    {"decodings": ["pooled"]},
    {"prediction": {"skim": True}},
    {"correction": {"apply": ["untagged_character"]}},
    {"correction": {"types": {"LOC": "PLACE"}}},
    {"keep_models": False},
]
MISTAKES = [{"encoder": "no/such-model"}, {"training": {"learning_rate": 1e30}}]
TARGETS = ["metrics", "results/tiny/metrics.csv", "results/tiny/split/folds.json", "corrected"]
COMPARED = ["metrics.csv", "counts.csv", "provenance/config.yaml", "provenance/models.csv"]


def edit(study, rng):
    if rng.random() < 0.3:
        book = rng.choice(sorted((study.folder / "books").glob("*.conll")))
        book.write_text(book.read_text().replace("B-PER", "B-ORG", 1))
    else:
        study.configure(**rng.choice(SETTINGS))


def disturb(study, rng):
    kind = rng.choice(["record", "dates", "file"])
    files = sorted(
        f
        for f in study.results.rglob("[!.]*.json")
        if "predictions" in f.parts or "split" in f.parts
    )
    if kind == "record":
        shutil.rmtree(study.folder / ".snakemake", ignore_errors=True)
    elif kind == "file" and files:
        rng.choice(files).unlink()
    else:  # as a copy leaves them
        moment = time.time()
        for file in study.results.rglob("*"):
            os.utime(file, (moment, moment))


@pytest.mark.parametrize("seed", range(int(os.environ.get("CACHE_SERIES", 1))))
def test_a_random_series_ends_as_a_fresh_run(baseline, tmp_path, seed):
    rng, config = Random(seed), baseline.folder / "config.yaml"
    configs = [config.read_text()]
    for _ in range(3):
        edit(baseline, rng)
        if rng.random() < 0.25:
            config.write_text(rng.choice(configs))
        configs.append(config.read_text())
        if rng.random() < 0.4:
            baseline.configure(**rng.choice(MISTAKES))
            baseline.run("results/tiny/metrics.csv", succeeds=False)
            config.write_text(configs[-1])
        else:
            baseline.run(rng.choice(TARGETS))
        disturb(baseline, rng)
    baseline.run("results/tiny/metrics.csv")
    fresh = baseline.copy_to(tmp_path / "fresh")
    fresh.forget_results()
    fresh.run("metrics")
    for name in COMPARED:
        assert (baseline.results / name).read_text() == (fresh.results / name).read_text(), name
