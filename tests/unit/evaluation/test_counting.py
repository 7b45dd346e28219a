from random import Random

import pandas as pd
import pytest
from builders import LABELS, document, scored, sure_of
from seqeval.metrics import f1_score, precision_score, recall_score

from context_ner.evaluation.counting import ERRORS, count_mentions, names_in
from context_ner.evaluation.error_list import as_row, find_errors
from context_ner.files.tables import read_table, write_table

BOOK = document("Orla/B-PER Finch/I-PER left Vell/B-LOC")


@pytest.mark.parametrize(
    ("tags", "errors"),
    [
        ("B-PER I-PER O B-LOC", {}),
        ("I-PER I-PER O B-ORG", {"wrong_type": 1}),
        ("B-PER B-PER O B-LOC", {"wrong_boundary": 1}),
        ("B-ORG I-ORG I-ORG I-ORG", {"wrong_boundary": 2}),
        ("O O B-PER B-LOC", {"missed": 1, "spurious": 1}),
    ],
)
def test_kinds_of_error(tags, errors):
    counted = count_mentions(BOOK, [tags.split()], seen=())[ERRORS].sum()
    assert counted[counted > 0].to_dict() == errors


def test_an_error_is_listed_with_its_mentions_and_its_context():
    book = document("It rained", "Orla/B-PER Finch/I-PER left Vell/B-LOC")
    tags = [["B-PER", "O"], ["B-PER", "B-LOC", "O", "O"]]
    text, retrieved = "Orla Finch left Vell", "[0] It rained"
    assert [as_row(error, book)[1:] for error in find_errors(book, tags, [(), (0,)])] == [
        (0, "spurious", "", "", "It", "PER", "It rained", ""),
        (1, "wrong_boundary", "Orla Finch", "PER", "Orla | Finch", "PER | LOC", text, retrieved),
        (1, "missed", "Vell", "LOC", "", "", text, retrieved),
    ]


def test_a_name_is_seen_if_training_has_those_very_words_as_one():
    seen = names_in([document("Vell/B-PER met Orla/B-PER Finch")])
    counts = count_mentions(BOOK, [["O"] * 4], seen)
    assert counts[["type", "seen"]].to_numpy().tolist() == [["LOC", True], ["PER", False]]


@pytest.mark.parametrize("seed", range(10))
def test_the_counts_give_seqevals_scores(seed):
    rng = Random(seed)
    book = document(*(" ".join(f"w/{rng.choice(LABELS)}" for _ in range(6)) for _ in range(30)))
    guesses = [
        [t if rng.random() < 0.7 else rng.choice(LABELS) for t in s.tags] for s in book.sentences
    ]
    scores, counts = scored([sure_of(tags, number=n) for n, tags in enumerate(guesses)], [book])
    gold = [list(s.tags) for s in book.sentences]
    expected = [100 * metric(gold, guesses) for metric in (precision_score, recall_score, f1_score)]
    assert scores.loc[0, ["precision", "recall", "f1"]].tolist() == pytest.approx(expected)
    outcomes = counts[["correct", "wrong_type", "wrong_boundary", "missed"]]
    assert outcomes.sum().sum() == counts["gold"].sum()


@pytest.mark.parametrize("book", [BOOK, document("it rained all day")])
def test_finding_nothing_scores_zero(book):
    scores, _ = scored([sure_of(["O"] * 4)], [book])
    assert scores.loc[0, ["precision", "recall", "f1"]].tolist() == [0, 0, 0]


def test_the_names_of_books_stay_text_in_a_table(tmp_path):
    names = ["=1+1", "1984", "007", "'Tis", "NA", "a, b"]
    write_table(tmp_path / "counts.csv", pd.DataFrame({"document": names}))
    assert "\n'=1+1\n" in (tmp_path / "counts.csv").read_text()
    assert read_table(tmp_path / "counts.csv")["document"].tolist() == names
