import re
import shutil

import pandas as pd
import pytest
from made_up import grid_of, made_up, store

from context_ner.errors import UserError
from context_ner.report.merging import merge

COUNTS = made_up(grid_of({"bm25": [1, 2, 3]}, {}), books=10)


def test_folds_that_were_made_apart_give_the_tables_of_one_run(baseline, tmp_path):
    training = {"shared_on": ["none"], "k": [1]}
    baseline.configure(oracles=["bm25"], k=[1], candidates=2, training=training)
    parts = []
    for folds in ([0], [1], []):
        baseline.configure(only_folds=folds)
        baseline.run("metrics", "results/tiny/distances.csv")
        parts.append(shutil.copytree(baseline.results, tmp_path / f"copy{len(parts)}"))
    *apart, whole = parts
    merge(list(map(str, reversed(apart))), tmp_path / "merged")
    for name in ("metrics", "controls", "counts", "truncation", "distances", "provenance/models"):
        merged, expected = (pd.read_csv(f / f"{name}.csv") for f in (tmp_path / "merged", whole))
        pd.testing.assert_frame_equal(merged, expected)
    assert (tmp_path / "merged/provenance/versions_fold1.yaml").exists()


def test_runs_that_were_made_apart_are_joined(tmp_path):
    settings = {"heuristics": ["bm25"], "runs": 2}
    parts = [
        store(tmp_path / str(n), COUNTS.assign(run=n), only_runs=[n], **settings) for n in (0, 1)
    ]
    (tmp_path / "1/provenance/versions.yaml").write_text("torch: '2.1'\n")
    merge(parts, tmp_path / "merged")
    page = re.sub("<[^>]*>", "", (tmp_path / "merged/report.html").read_text())
    assert "on 10 documents, in 5 folds." in page
    assert "Each training is done with 2 different seeds." in page
    assert (tmp_path / "merged/provenance/versions_fold1_run1.yaml").exists()


@pytest.mark.parametrize(
    ("fold", "settings", "message"),
    [
        (1, {"seed": 7, "prediction": {"skim": True, "bfloat16": False}}, "skim: False and True"),
        (0, {}, "Fold 0, run 0, is in both"),
        (1, {"runs": 2}, "counts.csv does not fit"),
        (1, {"only_folds": [2]}, "counts.csv does not fit"),
    ],
)
def test_folds_that_do_not_belong_together_are_refused(tmp_path, fold, settings, message):
    first = store(tmp_path / "a", COUNTS.query("fold == 0"))
    second = store(tmp_path / "b", COUNTS[COUNTS["fold"] == fold], study="other", **settings)
    with pytest.raises(UserError, match=message):
        merge([first, second], tmp_path / "merged")
    assert not (tmp_path / "merged").exists()


def test_every_fold_needs_the_same_runs(tmp_path):
    first = store(tmp_path / "a", COUNTS.query("fold < 2"))
    second = store(tmp_path / "b", COUNTS.query("fold == 0").assign(run=1), runs=2, only_runs=[1])
    with pytest.raises(UserError, match="Fold 1 lacks run 1"):
        merge([first, second], tmp_path / "merged")


def test_other_tags_and_a_folder_in_use_are_refused(tmp_path):
    parts = [store(tmp_path / str(fold), COUNTS[COUNTS["fold"] == fold]) for fold in (0, 1)]
    with pytest.raises(UserError, match="exists already"):
        merge(parts, tmp_path / "0")
    for fold in "01":
        (tmp_path / fold / "provenance/checksums.sha256").write_text(
            f"{fold}  split/documents.json"
        )
    with pytest.raises(UserError, match="different text or tags"):
        merge(parts, tmp_path / "merged")


def test_packages_may_differ_but_not_the_code_of_ones_own_retriever(tmp_path):
    parts = [store(tmp_path / str(fold), COUNTS[COUNTS["fold"] == fold]) for fold in (0, 1)]
    for fold in "01":
        versions = f"torch: '2.{fold}'\nmine:opening: abc{fold}\n"
        (tmp_path / fold / "provenance/versions.yaml").write_text(versions)
    with pytest.raises(UserError, match="ran different code as mine:opening"):
        merge(parts, tmp_path / "merged")


@pytest.mark.parametrize(
    ("file", "line"),
    [
        ("checksums.sha256", "{}  downloads/encoder/model.safetensors"),
        ("checksums.sha256", "{}  downloads/sentence_encoder/model.safetensors"),
        ("versions.yaml", "the encoder: a{}"),
    ],
)
def test_encoder_folders_of_one_name_must_hold_one_model(tmp_path, file, line):
    parts = [store(tmp_path / str(fold), COUNTS[COUNTS["fold"] == fold]) for fold in (0, 1)]
    for fold in "01":
        (tmp_path / fold / "provenance" / file).write_text(line.format(fold))
    with pytest.raises(UserError, match="but its files differ"):
        merge(parts, tmp_path / "merged")
