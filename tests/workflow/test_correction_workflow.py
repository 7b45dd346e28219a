"""Review through real Snakemake, on the demo's stories and their planted errors."""

import shutil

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
    assert set(demo.plan()) == {"correct", "write_sheet", "record_provenance"}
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


@pytest.mark.parametrize("arguments", [[], ["--delete-all-output"]])
def test_a_sheet_filled_in_where_it_was_written_is_not_overwritten(demo, arguments):
    decide(demo, ACCEPT_PLANTED, "results/tiny/correction/sheet.csv")
    assert "move it into review/tiny/" in demo.run(*arguments, succeeds=False)
    assert "accept" in (demo.results / "correction/sheet.csv").read_text()


def test_the_models_pass_is_cached_apart_from_rules_and_lists(demo):
    shutil.copytree(ROOT / "resources/demo", demo.folder / "books")
    demo.configure(corpus="books", correction={"apply": ["partial_name"], "types": {"ORG": "LOC"}})
    demo.edit("books/NightTrain.characters", "Lisko", "Lisko\nKessary")
    demo.edit("project/src/context_ner/correction/rules.py", ".islower()", ".istitle()")
    assert set(demo.plan()) == {
        "download_corpus",
        "flag",
        "correct",
        "write_sheet",
        "record_provenance",
    }


def test_a_decision_reruns_the_study_but_not_the_flags(study):
    decide(study, {"cook": "accept", "guard": "accept"})
    plan = study.plan()
    assert {"correct", "split", "train", "score"} <= set(plan)
    assert not {"flag", "download_corpus", "download_encoder"} & set(plan)


def test_the_paper_study_waits_for_no_flag(demo):
    plan = demo.plan("metrics", "--configfile", str(ROOT / "studies/paper.yaml"))
    assert "train" in plan
    assert not {"flag", "ask_model", "download_ner_model"} & set(plan)
