"""Review through real Snakemake, on the demo's stories and their planted errors."""

import shutil

import openpyxl
import pytest
from builders import read_csv, save_as_a_spreadsheet_would
from workspace import Workspace

from context_ner.bundle import ROOT
from context_ner.corpus.reading import read_corpus

PLANTED = ["baker", "blacksmith", "boy", "father", "guard", "keeper", "mother", "sailor"]
ACCEPT_PLANTED = dict.fromkeys(PLANTED, "accept")


@pytest.fixture(scope="module")
def corrected_demo(tmp_path_factory, trained):
    workspace = Workspace(tmp_path_factory.mktemp("correction"))
    workspace.install()
    workspace.configure(study="tiny", heuristics=[], oracles=[], correction={"model": str(trained)})
    workspace.run()
    return workspace


@pytest.fixture
def demo(corrected_demo, tmp_path):
    return corrected_demo.copy_to(tmp_path / "demo")


def decide(workspace, decisions, path="review/tiny/mine.csv"):
    rows = read_csv(workspace.results / "correction/sheet.csv")
    save_as_a_spreadsheet_would(workspace.folder / path, rows, decisions)


def is_mended(workspace):
    answer = read_corpus(ROOT / "resources/demo_corrected")
    return read_corpus(workspace.results / "corrected") == answer


def test_the_stage_reports_on_itself_and_trains_nothing(corrected_demo):
    folder = corrected_demo.results / "correction"
    counts = {
        row["rule"]: (row["changed"], row["waiting"]) for row in read_csv(folder / "counts.csv")
    }
    assert (counts["untagged_character"], counts["uncapitalised_person"]) == (
        ("8", "0"),
        ("0", "8"),
    )
    assert len(read_csv(folder / "changes.csv")) == 8
    assert float(read_csv(folder / "curve.csv")[-1]["f1_per"]) == 100
    assert (corrected_demo.results / "figures/review.png").exists()
    assert not (corrected_demo.results / "models").exists()


def test_an_edited_sheet_mends_the_corpus_and_outlives_the_results(demo):
    assert not is_mended(demo)
    decide(demo, ACCEPT_PLANTED)
    assert set(demo.plan()) == {"correct", "write_sheet", "record_provenance", "tabulate_jobs"}
    demo.run()
    assert is_mended(demo)
    asked = {row["mention"] for row in read_csv(demo.results / "correction/sheet.csv")}
    assert asked.isdisjoint(PLANTED)

    sheet = demo.folder / "review/tiny/mine.csv"
    sheet.write_bytes(sheet.read_bytes().replace(b"My notes", b"Notes"))
    assert demo.plan() == {}

    demo.run("--delete-all-output")
    demo.configure(correction={"model": None, "review": []})
    demo.run("corrected")
    assert is_mended(demo)


def test_two_rounds_with_drafted_lists_and_a_mistyped_decision(demo):
    shutil.copytree(
        ROOT / "resources/demo",
        demo.folder / "books",
        ignore=shutil.ignore_patterns("*.characters"),
    )
    demo.configure(corpus="books")
    demo.edit("books/TheSaltRoad.conll", "B-LOC", "B-ORG")
    assert "Drafted 8" in demo.run("character_lists", display=True)
    assert "Lisko\n" in (demo.folder / "review/tiny/characters/NightTrain.characters").read_text()
    assert "Open review/tiny/round1.xlsx" in demo.run("review", display=True)
    assert "found in" in (demo.results / "logs/ask_model.log").read_text()
    last_good = read_corpus(demo.results / "corrected")

    def fill_in(decision):
        workbook = openpyxl.load_workbook(path := demo.folder / "review/tiny/round1.xlsx")
        for row in workbook["Open"]:
            row[3].value = decision if row[0].value in PLANTED else row[3].value
        workbook.save(path)

    fill_in("acept")
    assert "round1.xlsx[Open]:" in demo.run("review", display=True, succeeds=False)
    assert read_corpus(demo.results / "corrected") == last_good
    fill_in("yes")
    output = demo.run("review", display=True)
    assert "They changed 8" in output
    assert "Open review/tiny/round2.xlsx" in output


SAVE = """
import os, pathlib, signal
sheet = pathlib.Path("results/tiny/correction/sheet.csv")
sheet.write_bytes(pathlib.Path("filled.csv").read_bytes())
"""
KILL = """
os.kill(int(os.environ["CONTEXT_NER_RUN_PID"]), signal.SIGKILL)
os._exit(1)
"""


@pytest.mark.parametrize(
    ("script", "is_killed"),
    [("write_sheet", False), ("flag", True), ("correct", True), ("write_sheet", True)],
)
def test_a_sheet_saved_during_a_run_is_applied_even_after_a_kill(demo, script, is_killed):
    decide(demo, ACCEPT_PLANTED, "filled.csv")
    last_good = read_corpus(demo.results / "corrected")
    file = demo.project / f"workflow/scripts/{script}.py"
    original = file.read_text()
    file.write_text(SAVE + KILL * is_killed + original)
    demo.run("corrected", "--forcerun", script, succeeds=not is_killed)
    assert read_corpus(demo.results / "corrected") == last_good
    file.write_text(original)
    demo.run("results/tiny/corrected")
    assert is_mended(demo)
    assert (demo.folder / "review/tiny/sheet1.csv").exists()


def test_snakemakes_own_clearing_deletes_nothing_that_was_typed(demo):
    decide(demo, ACCEPT_PLANTED, "results/tiny/correction/sheet.csv")
    (demo.results / "corrected/NightTrain.conll").write_text("Mine O\n")
    demo.run("--delete-all-output")
    assert "had been edited" in demo.run("corrected")
    (demo.folder / "review/tiny/sheet1.csv").rename(demo.folder / "review/tiny/round{a}<b>.csv")
    assert demo.plan("corrected") == {}
    assert is_mended(demo)
    assert (demo.results / "corrected-edited1/NightTrain.conll").read_text() == "Mine O\n"


def test_the_models_pass_is_cached_apart_from_rules_and_lists(demo):
    shutil.copytree(ROOT / "resources/demo", demo.folder / "books")
    demo.configure(corpus="books", correction={"apply": ["partial_name"], "types": {"ORG": "LOC"}})
    demo.edit("books/NightTrain.characters", "Lisko", "Lisko\nKessary")
    demo.edit("project/src/context_ner/correction/rules.py", ".islower()", ".istitle()")
    assert demo.computed("corrected") == set()
    assert "B-ORG" not in (demo.results / "corrected/NightTrain.conll").read_text()


def test_a_decision_reruns_the_study_but_not_the_flags(study):
    decide(study, {"cook": "accept", "guard": "accept"})
    plan = study.plan()
    assert {"correct", "split", "train", "score"} <= set(plan)
    assert not {"flag", "download_corpus", "download_encoder"} & set(plan)


def test_the_paper_study_waits_for_no_flag(demo):
    plan = demo.plan("metrics", "--configfile", str(ROOT / "studies/paper.yaml"))
    assert "train" in plan
    assert not {"flag", "ask_model", "download_ner_model"} & set(plan)
