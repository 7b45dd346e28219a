import re
from pathlib import Path

import pandas as pd
import pytest
from builders import document
from made_up import grid_of, made_up, store

from context_ner.corpus.documents import DOCUMENTS
from context_ner.errors import UserError
from context_ner.report.comparison import compare

GRID = grid_of({"mine:own": [3, 3, 6], "bm25": [1, 1, 1]}, {"bm25": [5, 4, 3]})


@pytest.fixture
def studies(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    counts = made_up(GRID, runs=2, noise=0.2)
    store(tmp_path / "results/a", counts)
    store(tmp_path / "results/b", counts.assign(correct=counts["correct"] + counts["gold"] / 50))
    store(tmp_path / "results/part", counts.query("fold < 2"))


def rows_of(text):
    """The difference and the verdict of each row."""
    found = re.findall(r"([+−][\d.]+) +\S+ to \S+ +(.*)", text)
    return [(round(float(effect.replace("−", "-"))), verdict) for effect, verdict in found]


@pytest.mark.usefixtures("studies")
@pytest.mark.parametrize(
    ("first", "second", "rows"),
    [
        ("a,mine:own", "a,bm25", [(3, "A is better")]),
        ("a,mine:own,k=4", "results/a,bm25", [(5, "A is better")]),
        ("a,mine:own,k=1", "a,mine:own,k=2", [(0, "undecided")]),
        ("a,none", "a,bm25", [(-1, "B is better")]),
        ("a,oracle,bm25,k=1", "a", [(4, "A is better")]),
        ("a", "b", [(-2, "B is better")] * 4),
    ],
)
def test_the_difference_is_that_of_the_named_cells(first, second, rows):
    assert rows_of(compare(first, second)) == rows


@pytest.mark.usefixtures("studies")
def test_different_test_books_are_refused_unless_the_folds_are_named(tmp_path):
    with pytest.raises(UserError, match=r"different test documents.*add --folds 0 1$"):
        compare("b", "part")
    assert "over 16 test documents" in compare("b", "part", folds=[0, 1])
    store(tmp_path / "retagged", made_up(GRID, seed=1))
    with pytest.raises(UserError, match=r"different test documents.*the same corpus"):
        compare("a", "retagged")


@pytest.mark.usefixtures("studies")
@pytest.mark.parametrize(
    ("first", "message"),
    [
        ("a", "are the same"),
        ("a,bm25,k=3", "A has no k=3"),
        ("a,bm52", "A has no bm52.\nresults/a has bm25, mine:own, none, oracle bm25"),
        ("a,bm25,reach=9", "A has no reach=9"),
        ("a,run=2", "results/a has no run 2"),
        ("a,bm25,before", "at most one heuristic"),
        ("c", "Name a study that has run, or one of .*reference/best"),
    ],
)
def test_a_mistake_is_explained(first, message):
    with pytest.raises(UserError, match=message):
        compare(first, "a")


@pytest.mark.usefixtures("studies")
def test_the_shipped_results_are_found_from_any_folder():
    assert "90.54   90.67 −0.13" in compare("reference/light", "results/reference/paper")


def test_one_seed_is_not_called_a_better_method_than_another():
    text = compare("reference/paper,before,run=0", "reference/paper,run=1")
    assert rows_of(text) == [(1, "A is better with these models, if planned")]
    assert "not about the methods" in " ".join(text.split())


def test_a_ready_model_has_no_seed_to_allow_for():
    text = compare("reference/moby_dick,none,pooled", "reference/moby_dick,plain")
    assert rows_of(text)[0][1] == "A is better"
    assert "seed" not in text


def test_a_verdict_that_a_report_would_not_give_says_what_it_assumes(tmp_path):
    study = store(tmp_path, made_up(GRID | grid_of({"after": [0.65] * 3}, {}), runs=2))
    verdicts = [
        rows_of(compare(f"{study},after", f"{study},none"))[0][1],
        rows_of(compare(f"{study},mine:own", f"{study},none"))[0][1],
    ]
    assert verdicts == ["A is better, if planned", "A is better"]
    assert "may call the same difference undecided" in " ".join(
        compare(f"{study},after", f"{study},none").split()
    )


@pytest.mark.parametrize(("word", "mode"), [("reach=3000", "reach3000"), ("greedy", "greedy")])
def test_a_reach_or_a_control_holds_for_the_side_that_names_it(tmp_path, word, mode):
    counts = made_up(GRID, noise=0.2)
    changed = counts.query("mode == 'oracle'").assign(mode=mode)
    study = store(tmp_path / "a", pd.concat([counts, changed]))
    text = compare(f"{study},bm25,{word},k=1", str(study))
    assert rows_of(text) == [(4, "A is better with these models")]
    assert f"bm25 {word} k=1 plain" in text


def test_the_same_totals_of_other_types_or_mentions_are_refused(tmp_path):
    counts = made_up(grid_of({"bm25": [1, 2, 3]}, {}), books=5)
    first, second = (store(tmp_path / name, counts) for name in "ab")
    for folder, text in ((first, "Orla/B-PER met Tam"), (second, "Orla met Tam/B-PER")):
        DOCUMENTS.write(Path(folder, "split/documents.json"), [document(text, name="b3")])
    with pytest.raises(UserError, match="different gold tags in b3"):
        compare(first, second)
    file = Path(second, "counts.csv")
    file.write_text(file.read_text().replace("PER", "LOC"))
    with pytest.raises(UserError, match="gold mentions of LOC"):
        compare(first, second)


def test_a_model_that_did_not_learn_gets_no_verdict(tmp_path):
    counts = made_up(GRID, noise=0.2)
    counts.loc[counts["fold"] == 3, "correct"] /= 100
    text = compare(f"{store(tmp_path, counts)},bm25", f"{tmp_path},none")
    assert re.match(
        r".*: The model did not learn\. F1 is 0\.\d in fold 3, .*training\.epochs", text
    )
    assert rows_of(text) == [(1, "no verdict")]
