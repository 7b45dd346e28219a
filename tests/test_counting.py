from random import Random

import pandas as pd
import pytest
from builders import LABELS, document, sure_of

from context_ner.counting import ERRORS, count_mentions, names_in
from context_ner.scoring import score
from context_ner.tables import read_table, write_table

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
    scores, counts = score([sure_of(tags, number=n) for n, tags in enumerate(guesses)], [book])
    gold, predicted, correct = counts[["gold", "predicted", "correct"]].sum()
    assert scores["precision"].item() == pytest.approx(100 * correct / predicted)
    assert scores["recall"].item() == pytest.approx(100 * correct / gold)
    assert counts[["correct", "wrong_type", "wrong_boundary", "missed"]].sum().sum() == gold


def test_the_names_of_books_stay_text_in_a_table(tmp_path):
    names = ["=1+1", "1984", "007", "'Tis", "NA", "a, b"]
    write_table(tmp_path / "counts.csv", pd.DataFrame({"document": names}))
    assert "\n'=1+1\n" in (tmp_path / "counts.csv").read_text()
    assert read_table(tmp_path / "counts.csv")["document"].tolist() == names
