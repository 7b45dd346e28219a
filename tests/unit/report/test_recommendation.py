import pandas as pd
import pytest
from made_up import made_up

from context_ner.evaluation.bootstrap import Bootstrap
from context_ner.experiments.cells import BASELINE_CELL, Cell
from context_ner.report.recommendation import recommend

READ = pd.DataFrame({"heuristic": ["none", "bm25"], "k": [0, 2], "wordpieces": [1000, 3100]})
POOLED, BOTH = Cell("none", "plain", 0, "pooled"), Cell("bm25", "plain", 2, "pooled")


def advice(retrieval, pooling, **options):
    gains = {Cell("bm25", "plain", 2): retrieval, POOLED: pooling, BOTH: retrieval + pooling}
    counts = made_up({**gains, Cell("bm25", "oracle", 2): 9}, folds=1, **options)
    return recommend(Bootstrap(counts), READ, "mine")


@pytest.mark.parametrize(
    ("retrieval", "pooling", "cell"), [(2, 1, BOTH), (-1, 2, POOLED), (-1, -3, BASELINE_CELL)]
)
def test_the_highest_method_is_recommended_and_never_an_oracle(retrieval, pooling, cell):
    assert advice(retrieval, pooling, noise=0.2).cell == cell


@pytest.mark.parametrize("books", [1, 4])
def test_a_gain_that_may_be_chance_is_not_recommended(books):
    counts = made_up({POOLED: 0}, folds=1, books=books, noise=0)
    counts.loc[(counts["decoding"] == "pooled") & (counts["document"] == "b0"), "correct"] += 9
    found = recommend(Bootstrap(counts), READ, "mine")
    assert found.answers[0][0] == "Use the model as it is."
    assert found.command.endswith("--method mine,none,plain")


def test_more_reading_is_recommended_only_if_it_surely_pays():
    found = advice(0.3, 3, noise=2)
    assert (found.cell, found.answers[2][0]) == (
        POOLED,
        "The method with the highest F1 may lead by chance.",
    )


def test_context_that_costs_nothing_still_needs_a_gain_of_its_own():
    counts = made_up({BOTH: 3.2, POOLED: 3, Cell("bm25", "plain", 2): 0.2}, folds=1, noise=1.5)
    found = recommend(Bootstrap(counts), READ.assign(wordpieces=[1000, 900]), "mine")
    assert (found.cell, found.answers[1][0]) == (POOLED, "Context adds no sure gain to that.")


def test_a_sure_method_is_recommended_although_a_higher_one_is_not_sure():
    valid = POOLED._replace(decoding="valid_path")
    counts = made_up({valid: 0.5, POOLED: 0}, folds=1, noise=0.1)
    lucky = (counts["decoding"] == "pooled") & (counts["document"] == "b0")
    counts.loc[lucky, "correct"] += 900
    found = recommend(Bootstrap(counts), READ, "mine")
    assert (found.cell, found.answers[1][0]) == (
        valid,
        "The method with the highest F1 may lead by chance.",
    )


def test_it_gives_the_gain_the_cost_and_each_part():
    found = advice(2, 1, noise=0.001)
    (point, evidence), context, decoding, retrieval, pooling = found.answers
    assert point == "Use bm25 at k = 2, with pooled decoding."
    assert "of +3.00 (95% interval +3.00 to +3.00), and reads 210% more wordpieces" in evidence
    assert (context[0], "adds +2.00" in context[1]) == ("The gain from context is sure.", True)
    assert (decoding[0], "by +1.00" in decoding[1]) == ("The gain from decoding is sure.", True)
    assert ("by +2.00" in retrieval[1], "by +1.00" in pooling[1]) == (True, True)
    assert found.command.endswith("--method mine,bm25,k=2,pooled")
