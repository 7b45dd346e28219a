import hashlib
import json
import re
import subprocess
import sys
import zipfile

import pandas as pd
import pytest
import yaml
from seqeval.metrics import f1_score, precision_score, recall_score
from workspace import PROJECT_PARTS, Workspace

from context_ner.bundle import ROOT
from context_ner.corpus.documents import DOCUMENTS
from context_ner.evaluation.counting import ERRORS
from context_ner.prediction.tagger import PREDICTIONS


def test_metrics_hold_every_cell_of_the_grid(finished_study):
    metrics = pd.read_csv(finished_study.results / "metrics.csv")
    assert ",".join(metrics.columns) == "heuristic,oracle,k,fold,run,precision,recall,f1,decoding"
    assert set(metrics["decoding"]) == {"plain", "valid_path", "pooled", "joined"}
    metrics = metrics[metrics["decoding"] == "pooled"]
    oracles = {(h, True, k) for h in ("samenoun", "bm25", "bm25_restricted") for k in (1, 2)}
    cells = list(metrics[["heuristic", "oracle", "k"]].itertuples(index=False, name=None))
    assert sorted(cells) == sorted(
        {("none", False, 0), ("bm25", False, 1), ("bm25", False, 2), *oracles}
    )
    counts = pd.read_csv(finished_study.results / "counts.csv")
    sums = counts.query("heuristic == 'none' and decoding == 'pooled'").sum(numeric_only=True)
    baseline = metrics.query("heuristic == 'none'")["f1"].item()
    assert baseline == round(200 * sums["correct"] / (sums["gold"] + sums["predicted"]), 4) > 20


def test_each_counted_error_is_listed(finished_study):
    errors = pd.read_csv(finished_study.results / "errors.csv")
    counts = pd.read_csv(finished_study.results / "counts.csv")
    counts = counts.query("heuristic == 'bm25' and mode == 'oracle' and k == 2")
    listed = errors.query("heuristic == 'bm25' and oracle and k == 2")
    counted = counts[ERRORS].sum()
    assert listed["kind"].value_counts().to_dict() == counted[counted > 0].to_dict()
    assert (listed["retrieved"].str.count(r"\[\d+\]") == 2).all()
    metrics, cell = (
        pd.read_csv(finished_study.results / "metrics.csv"),
        ["heuristic", "oracle", "k"],
    )
    assert errors.groupby(cell).groups.keys() == metrics.groupby(cell).groups.keys()


def test_a_figure_needs_only_its_own_cells(empty):
    paper = ["--configfile", str(ROOT / "studies/paper.yaml")]
    first, fourth = (empty.plan(f"results/paper/figures/figure_{n}.png", *paper) for n in (1, 4))
    assert "predict_with_oracle" not in first
    assert len(first["train"]) == 7 * 15
    assert {path.split("/")[1] for path in fourth["train"]} == {"none", "bm25", "bm25_restricted"}


def test_the_base_study_trains_a_model_a_fold_and_runs_oracles_at_their_own_k(empty):
    plan = empty.plan("--configfile", str(ROOT / "studies/base.yaml"))
    assert plan["train"] == {f"models/shared/fold{fold}/run0" for fold in range(5)}
    assert {path for path in plan["predict"] if "bm25" in path and "fold0" in path} == {
        "predictions/bm25/fold0/run0/plain_k1-2-4-6.json",
        "predictions/bm25_restricted/fold0/run0/plain_k1-2-4.json",
    }
    assert {path.rpartition("_k")[2] for path in plan["predict_with_oracle"]} == {
        "1-2-4.json",
        "2-4.json",
    }


def test_all_nine_figures_are_drawn(finished_study):
    for number in range(1, 10):
        figure = finished_study.results / f"figures/figure_{number}"
        assert figure.with_suffix(".png").read_bytes().startswith(b"\x89PNG")
        assert figure.with_suffix(".pdf").read_bytes().startswith(b"%PDF")


def test_no_model_trains_on_a_book_that_it_is_tested_on(finished_study):
    def data(path):
        return json.loads((finished_study.results / path).read_text())["data"]

    trained = set(data("models/bm25/fold0/run0/training.json")["documents"])
    tested = {row["document"] for row in data("predictions/bm25/fold0/run0/plain_k1-2.json")}
    assert len(trained) == len(tested) == 4
    assert not trained & tested


def test_provenance(finished_study):
    folder = finished_study.results / "provenance"
    config = yaml.safe_load((folder / "config.yaml").read_text())
    assert (config["candidates"], config["training"]["batch_size"]) == (4, 8)
    assert {"python", "torch"} <= set(yaml.safe_load((folder / "versions.yaml").read_text()))
    story = (ROOT / "resources/demo/NightTrain.conll").read_bytes()
    line = f"{hashlib.sha256(story).hexdigest()}  downloads/corpus/NightTrain.conll"
    assert line in (folder / "checksums.sha256").read_text().splitlines()


def test_the_same_config_gives_the_same_predictions(study, finished_study):
    target = "results/tiny/predictions/samenoun/fold0/run0/oracle_k1-2.json"
    model = "results/tiny/models/samenoun/fold0/run0"
    assert "predict_with_oracle" in study.computed(target, "--cores=1", "--forcerun", model, target)
    assert (study.folder / target).read_bytes() == (finished_study.folder / target).read_bytes()


def test_a_further_k_runs_and_leaves_the_other_scores_alone(study):
    before = pd.read_csv(study.results / "metrics.csv").query("heuristic in ('none', 'bm25')")
    study.configure(k=[1, 2, 3], oracles=["bm25"])
    study.run("metrics")
    after = pd.read_csv(study.results / "metrics.csv")
    assert after.query("k < 3").to_numpy().tolist() == before.to_numpy().tolist()
    assert after.query("k == 3 and decoding == 'plain'")["oracle"].tolist() == [False, True]


def test_a_faulty_config_stops_before_any_job(empty):
    output = empty.run("--config", "fold=3", succeeds=False)
    assert "fold: there is no such setting. Did you mean folds?" in output
    assert "Traceback" not in output
    assert not (empty.folder / "results").exists()


def test_k_on_the_command_line_is_refused_with_advice(empty):
    output = empty.run("--config", "runs=1", "k=[1]", succeeds=False)
    assert output.startswith("Error: Set k in config.yaml")


def test_a_misnamed_or_broken_config_file_is_named(empty):
    (empty.folder / "config.yml").write_text("runs: 2\n")
    assert "config.yml is not read" in empty.run("--dry-run", succeeds=False)
    for name, arguments in (("other.yaml", ["--configfile", "other.yaml"]), ("config.yaml", [])):
        (empty.folder / name).write_text("training:\n\tepochs: 2\n")
        assert f"Error: {name}:2:" in empty.run(*arguments, succeeds=False)


def test_a_failed_download_stops_the_workflow_with_advice(empty, server):
    empty.configure(study="tiny", corpus="dekker", mirror=server.url, correction={"model": None})
    output = empty.run("corrected", succeeds=False)
    assert "Set `mirror` in the config" in output
    assert "Traceback" not in output
    assert server.requests
    assert not (empty.results / "downloads/corpus").exists()


def test_the_paper_grid_is_planned(empty):
    plan = empty.plan("--configfile", str(ROOT / "studies/paper.yaml"))
    assert (len(plan["train"]), len(plan["predict_with_oracle"])) == (120, 105)


def test_the_demo_runs_every_rule_of_a_study(empty):
    targets = {"all", "corrected", "metrics", "figures", "report", "cost", "model"}
    others = {
        "draw_reference",
        "draw_corpora",
        "collect_dev_metrics",
        "export_model",
        "rewrite_reference",
        "compare_corpora",
        "review",
        "character_lists",
        "refuse_undeclared_file",
        *("download_ready_model", "match_types", "count_wordpieces"),
        *("download_sentence_encoder", "embed"),
        *("pass_on_picks", "measure_positions"),
    }
    rules = set(re.findall(r"(?m)^(\w+)(?: \(|$)", empty.run("--list-rules", "--quiet")))
    assert set(empty.plan()) == rules - targets - {"train_on_corpus", *others}


def test_a_wheel_carries_the_workflow(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "--target=wheel", "-d", str(tmp_path)]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    workspace = Workspace(tmp_path)
    [wheel] = tmp_path.glob("*.whl")
    assert wheel.stat().st_size < 6e6
    zipfile.ZipFile(wheel).extractall(workspace.project / "src")
    assert not any((workspace.project / part).exists() for part in PROJECT_PARTS[1:])
    workspace.configure(correction={"model": None})
    workspace.run("results/demo/figures/figure_5.png")
    assert (tmp_path / "results/demo/figures/figure_5.pdf").exists()
    workspace.run("results/reference/paper/figures/figure_5.png")


def test_the_scores_are_seqevals(finished_study):
    books = {d.name: d for d in DOCUMENTS.read(finished_study.results / "split/documents.json")}
    stored = PREDICTIONS.read(
        finished_study.results / "predictions/bm25/fold0/run0/plain_k1-2.json"
    )
    rows = [row for row in stored if row.k == 2]
    gold = [list(books[row.document].sentences[row.sentence].tags) for row in rows]
    metrics = pd.read_csv(finished_study.results / "metrics.csv")
    ours = metrics.query("heuristic == 'bm25' and not oracle and k == 2 and decoding == 'plain'")
    for name, scorer in (
        ("precision", precision_score),
        ("recall", recall_score),
        ("f1", f1_score),
    ):
        assert ours[name].item() == round(100 * scorer(gold, [list(row.tags) for row in rows]), 4)


@pytest.mark.parametrize(
    ("heuristics", "target", "message"),
    [
        (["bm25"], "results/demo/figures/figure_2.png", "has no figure_2. Its figures are"),
        ([], "results/demo/figures/figure_1.png", "has no figure_1"),
        ([], "metrics", "This study has no scores"),
    ],
)
def test_a_result_that_a_study_lacks_is_refused_with_the_cause(empty, heuristics, target, message):
    empty.configure(heuristics=heuristics, oracles=[])
    assert message in empty.run(target, succeeds=False)
