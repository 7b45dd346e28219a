"""From a corpus with a development set to a model and a table, with no setting but the paths."""

import json
import shutil
import subprocess
import sys
from dataclasses import replace
from random import Random

import pandas as pd
import pytest
from conftest import once_for_all_workers
from seqeval.metrics import f1_score

from context_ner import Recognizer
from context_ner.bundle import ROOT
from context_ner.corpus.conll import write_conll
from context_ner.corpus.reading import read_corpus
from context_ner.corpus.sources import local_path
from context_ner.model.recipe import TRAINING_RECORD, best_step

STORIES = read_corpus(local_path("demo"))
MODEL = "models/shared/fold0/run0"


def train_and_test(workspace, encoder):
    workspace.install()
    for name, books in ("train", STORIES[:4]), ("dev", STORIES[4:6]), ("test", STORIES[6:]):
        write_conll(workspace.folder / f"{name}.txt", *books)
    shutil.copy(ROOT / "studies/train.yaml", workspace.folder / "config.yaml")
    # So tiny an encoder needs a far higher rate than a real one.
    workspace.configure(study="tiny", encoder=str(encoder), training={"learning_rate": 5e-3})
    (workspace.folder / "output.txt").write_text(workspace.run(display=True))


@pytest.fixture(scope="session")
def finished(tmp_path_factory, trained):
    return once_for_all_workers(tmp_path_factory, "with a dev set", train_and_test, trained)


@pytest.fixture
def copied(finished, tmp_path):
    return finished.copy_to(tmp_path / "copy")


def columns_of(study, run=0):
    blocks = (study.results / f"test_predictions/fold0_run{run}.conll").read_text().split("\n\n")
    sentences = [[line.split() for line in block.splitlines()] for block in blocks]
    return ([[row[n] for row in rows] for rows in sentences] for n in range(3))


def test_the_run_asks_no_oracle_and_no_correction_model_and_says_what_it_chose(finished):
    rules = set(pd.read_csv(finished.results / "jobs.csv")["rule"])
    assert rules.isdisjoint({"predict_with_oracle", "ask_model", "download_ner_model"})
    record = TRAINING_RECORD.read(finished.results / MODEL / "training.json")
    said = f"trained for {record.recipe.epochs} epochs, or {len(record.step_losses)} steps"
    assert said in (finished.folder / "output.txt").read_text()
    assert record.documents == [f"train-{n}" for n in range(1, 5)]
    learning = pd.read_csv(finished.results / "learning.csv")
    assert learning[learning["kept"]]["step"].tolist() == [best_step(record.dev_scores)]


def test_the_report_the_table_the_conll_and_the_model_are_of_the_method_that_won_on_dev(finished):
    overall = pd.read_csv(finished.results / "by_type.csv").iloc[0]
    method = ["heuristic", "k", "decoding"]
    dev = pd.read_csv(finished.results / "dev_metrics.csv").set_index(method)["f1"]
    assert dev[tuple(overall[method])] == dev.max()
    tokens, gold, predicted = columns_of(finished)
    assert overall["f1"] == pytest.approx(100 * f1_score(gold, predicted), abs=1e-3)
    assert overall["f1"] > 0
    first_answer = (finished.results / "report.html").read_text().partition('id="answers"')[2]
    assert f"is {overall['f1']:.2f}" in first_answer.partition("</b>")[0]

    scored, exported = (finished.results / f"{name}/model.safetensors" for name in (MODEL, "model"))
    assert scored.samefile(exported)
    recognizer, first = Recognizer.from_pretrained(exported.parent), len(STORIES[6].sentences)
    assert [getattr(recognizer.method, part) for part in method] == overall[method].tolist()
    assert recognizer.predict_tokens(tokens[:first]) == predicted[:first]


def test_scrambled_test_tags_change_no_checkpoint_method_or_prediction(finished, copied):
    def scrambled(sentence):
        return replace(sentence, tags=tuple(Random(0).sample(sentence.tags, len(sentence.tags))))

    books = (replace(s, sentences=tuple(map(scrambled, s.sentences))) for s in STORIES[6:])
    write_conll(copied.folder / "test.txt", *books)
    copied.forget_results()
    copied.run("model", "results/tiny/by_type.csv")
    for file in ("model/model.safetensors", "model/recognizer.json", "dev_metrics.csv"):
        assert (copied.results / file).read_bytes() == (finished.results / file).read_bytes()
    (_, gold, predicted), (_, true_gold, as_before) = map(columns_of, (copied, finished))
    assert (predicted == as_before, gold == true_gold) == (True, False)


def test_the_table_has_the_spread_over_runs_and_compiles(copied):
    copied.configure(runs=2, labels={"passage": "50% of R&D_x"})
    copied.run("results/tiny/by_type.csv")
    runs = [100 * f1_score(*list(columns_of(copied, run))[1:]) for run in (0, 1)]
    overall = pd.read_csv(copied.results / "by_type.csv").iloc[0]
    expected = pd.Series(runs).agg(["mean", "std"]).tolist()
    assert overall[["f1", "f1_sd"]].tolist() == pytest.approx(expected, abs=1e-3)

    command = [sys.executable, "-c", "from context_ner.cli import main; main()", "compare"]
    command += ["tiny,passage", "tiny,none", "--out", "rows.csv", "rows.tex"]
    printed = subprocess.check_output(command, cwd=copied.folder, text=True)
    [row] = pd.read_csv(copied.folder / "rows.csv").to_dict("records")
    assert row["a"].startswith("50% of R&D_x") and f"{row['f1_a']:.2f}" in printed
    assert subprocess.run(command, cwd=copied.folder, capture_output=True).returncode == 1

    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not installed")
    body = r"\input{results/tiny/by_type.tex}\input{rows.tex}"
    page = rf"\documentclass[twocolumn]{{article}}\begin{{document}}{body}\end{{document}}"
    (copied.folder / "paper.tex").write_text(page)
    latex = ["pdflatex", "-halt-on-error", "paper.tex"]
    assert "Overfull" not in subprocess.check_output(latex, cwd=copied.folder, text=True)


def test_the_run_stops_if_seqeval_disagrees_with_the_counts(copied):
    copied.edit("project/src/context_ner/evaluation/counting.py", '"predicted"\n', '"gold"\n')
    assert "differently from counts.csv" in copied.run("report", succeeds=False)


def test_without_a_test_set_the_model_trains_on_everything_and_says_so(copied):
    copied.configure(test_corpus=None, dev_corpus=None, training={"epochs": 1})
    assert "trained on all of train.txt" in copied.run("model")
    saved = json.loads((copied.results / "model/recognizer.json").read_text())["data"]["method"]
    assert (saved["heuristic"], saved["k"]) == ("passage", 32)
    assert len(TRAINING_RECORD.read(copied.results / "model/training.json").documents) == 4


def test_a_test_set_without_documents_gets_intervals_over_blocks_and_a_notice(copied):
    sentences = tuple(s for story in STORIES[6:] for s in story.sentences) * 7
    write_conll(copied.folder / "test.txt", replace(STORIES[6], sentences=sentences))
    assert "Context needs documents" in copied.run("metrics")
    assert pd.read_csv(copied.results / "counts.csv")["document"].nunique() > 5


def test_an_unlabelled_test_set_is_named_and_an_unlabelled_dev_set_is_refused(copied):
    (copied.folder / "blank.txt").write_text("It\tO\nrained\tO\n")
    copied.configure(test_corpus="blank.txt")
    assert "blank.txt has no entities, so every test score" in copied.run("--dry-run")
    copied.configure(test_corpus="test.txt", dev_corpus="blank.txt")
    assert "dev_corpus: blank.txt has no entities" in copied.run("--dry-run", succeeds=False)
