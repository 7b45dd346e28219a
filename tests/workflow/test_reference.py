"""The results that ship with the project."""

import numpy as np
import pandas as pd
import pytest
from workspace import Workspace

from context_ner.bundle import REFERENCE, ROOT
from context_ner.corpus.metrics import METRICS, metric_of
from context_ner.evaluation.counting import TOTALS
from context_ner.files.tables import read_table
from context_ner.report.corpora import gains_by_corpus, shipped_counts
from context_ner.report.wording import signed
from context_ner.study.loading import read_study
from context_ner.study.results import read_results, read_settings

WITH_SCORES = sorted(file.parent.name for file in REFERENCE.glob("*/metrics.csv"))
FIGURE = "results/reference/paper/figures/figure_2.png"


def test_a_fresh_clone_redraws_a_figure_from_the_counts(tmp_path):
    clone = Workspace(tmp_path)
    clone.install(with_own_results=True)
    clone.folder = clone.project
    (clone.folder / FIGURE).write_text("stale")
    output = clone.run("--cores=2", FIGURE)
    assert "1 of 1 steps" in output
    assert (clone.folder / FIGURE).read_bytes().startswith(b"\x89PNG")
    assert [path.name for path in (clone.folder / "results").iterdir()] == ["reference"]
    assert clone.plan(FIGURE) == {}
    clone.edit("resources/acl2023.csv", "94.37", "95.37")
    assert "draw_reference" in clone.plan(FIGURE)


def test_the_published_scores_are_an_input_of_a_studys_figures(empty):
    output = empty.run(
        "--dry-run", "results/demo/figures/figure_1.png", "--config", "corpus=dekker"
    )
    assert "resources/acl2023.csv" in output.partition("rule draw")[2]


def test_a_study_named_reference_leaves_the_shipped_files_alone(empty):
    empty.configure(study="reference")
    output = empty.run("--dry-run", "--summary")
    outputs = {line.split("\t")[0] for line in output.splitlines() if line.startswith("results/")}
    assert "results/reference/figures/figure_1.png" in outputs
    shipped = {f"results/reference/{file.relative_to(REFERENCE)}" for file in REFERENCE.rglob("*")}
    assert not outputs & shipped


@pytest.mark.parametrize("name", WITH_SCORES)
def test_the_shipped_counts_give_the_shipped_scores(name):
    tables = read_results(REFERENCE / name).tables
    counts = tables["counts"].query("mode in ('plain', 'oracle')")
    key = ["heuristic", "oracle", "k", "decoding", "fold", "run"]
    sums = counts.assign(oracle=counts["mode"] == "oracle").groupby(key)[TOTALS].sum()
    metrics = tables["metrics"].set_index(key)
    for metric in METRICS:
        expected = metric_of(metric, *sums.loc[metrics.index].to_numpy().T)
        np.testing.assert_allclose(metrics[metric], expected, atol=1e-4)


@pytest.mark.parametrize("name", WITH_SCORES)
def test_a_shipped_study_has_the_settings_of_its_config(name):
    shipped = read_settings(REFERENCE / name).model_dump()
    settings = read_study({"extends": name}).model_dump()
    # The grid has two of its three runs, and the light study named its encoder without a revision.
    other = {"paper": ["runs"], "light": ["encoder"]}.get(name, [])
    if settings["model"]:
        other += ["encoder", "folds", "only_folds", "training"]  # which a ready model does not use
    for key in settings.keys() - {"correction", *other}:
        assert shipped[key] == settings[key], key


@pytest.mark.parametrize("name", ["best", "moby_dick", "paper"])
def test_the_shipped_reports_quote_no_book(name):
    assert 'class="example' not in (REFERENCE / name / "report.html").read_text()
    assert not list((REFERENCE / name).rglob("errors.csv"))


def test_the_gains_across_corpora_are_those_of_the_shipped_counts_and_of_the_docs():
    gains = gains_by_corpus(shipped_counts())
    text = (ROOT / "docs/further-studies.md").read_text()
    shipped = read_table(REFERENCE / "corpora/gains.csv")
    pd.testing.assert_frame_equal(gains, shipped, atol=1e-4)
    for gain, low, high in gains[["gain", "gain_low", "gain_high"]].to_numpy():
        assert f"{signed(gain)} ({signed(low)} to {signed(high)})" in text
