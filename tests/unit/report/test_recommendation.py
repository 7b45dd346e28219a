import pandas as pd
import pytest
from made_up import made_up

from context_ner.evaluation.bootstrap import Bootstrap
from context_ner.evaluation.selection import recommended_cell
from context_ner.experiments.cells import BASELINE_CELL, Cell

READ = pd.DataFrame({"heuristic": ["none", "bm25"], "k": [0, 2], "wordpieces": [1000, 3100]})
POOLED, BOTH = Cell("none", "plain", 0, "pooled"), Cell("bm25", "plain", 2, "pooled")


def advice(retrieval, pooling, **options):
    gains = {Cell("bm25", "plain", 2): retrieval, POOLED: pooling, BOTH: retrieval + pooling}
    counts = made_up({**gains, Cell("bm25", "oracle", 2): 9}, folds=1, **options)
    return recommended_cell(Bootstrap(counts), READ)


@pytest.mark.parametrize(
    ("retrieval", "pooling", "cell"), [(2, 1, BOTH), (-1, 2, POOLED), (-1, -3, BASELINE_CELL)]
)
def test_the_highest_method_is_recommended_and_never_an_oracle(retrieval, pooling, cell):
    assert advice(retrieval, pooling, noise=0.2) == cell


@pytest.mark.parametrize("books", [1, 4])
def test_a_gain_that_may_be_chance_is_not_recommended(books):
    counts = made_up({POOLED: 0}, folds=1, books=books, noise=0)
    counts.loc[(counts["decoding"] == "pooled") & (counts["document"] == "b0"), "correct"] += 9
    found = recommended_cell(Bootstrap(counts), READ)
    assert found == BASELINE_CELL


def test_more_reading_is_recommended_only_if_it_surely_pays():
    assert advice(0.3, 3, noise=2) == POOLED


def test_context_that_costs_nothing_still_needs_a_gain_of_its_own():
    counts = made_up({BOTH: 3.2, POOLED: 3, Cell("bm25", "plain", 2): 0.2}, folds=1, noise=1.5)
    assert recommended_cell(Bootstrap(counts), READ.assign(wordpieces=[1000, 900])) == POOLED


def test_a_sure_method_is_recommended_although_a_higher_one_is_not_sure():
    valid = POOLED._replace(decoding="valid_path")
    counts = made_up({valid: 0.5, POOLED: 0}, folds=1, noise=0.1)
    lucky = (counts["decoding"] == "pooled") & (counts["document"] == "b0")
    counts.loc[lucky, "correct"] += 900
    found = recommended_cell(Bootstrap(counts), READ)
    assert found == valid
