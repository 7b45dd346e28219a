import pandas as pd
import pytest

from context_ner.bundle import ROOT
from context_ner.figures.curves import draw_curves, summarise
from context_ner.figures.histograms import draw_distances
from context_ner.tables import read_table

METRICS = pd.DataFrame(
    [
        (heuristic, oracle, k, fold, 0, level + gain, level + gain - 1)
        for fold, level in enumerate([70, 90])
        for heuristic, oracle, k, gain in [
            ("none", False, 0, 0),
            ("before", False, 1, 1),
            ("bm25", False, 1, 2),
            ("bm25", False, 2, 2 + 2 * fold),
            ("bm25", True, 1, 6),
        ]
    ],
    columns=["heuristic", "oracle", "k", "fold", "run", "f1", "recall"],
).assign(decoding="plain")


def lines_of(number):
    return draw_curves(METRICS, number, "", "").axes[0].get_lines()


def test_bands_show_the_spread_of_the_gain_and_not_of_the_folds():
    points = summarise(METRICS, "f1").set_index(["heuristic", "oracle", "k"])
    assert points.loc["bm25", False, 1].tolist() == [82, 0]
    assert points.loc["bm25", False, 2].tolist() == pytest.approx([83, 2**0.5])


@pytest.mark.parametrize(
    ("number", "values"),
    [(1, [[80, 80], [81], [82, 83]]), (2, [[80, 80], [86]]), (9, [[79, 79], [85]])],
)
def test_a_figure_shows_its_own_metric_and_the_baseline(number, values):
    assert [list(line.get_ydata()) for line in lines_of(number)] == values


def test_a_heuristic_keeps_its_colour_and_local_ones_are_dashed():
    (_, before, bm25), (_, oracle) = lines_of(1), lines_of(2)
    assert before.get_color() != bm25.get_color() == oracle.get_color()
    assert (before.get_linestyle(), bm25.get_linestyle()) == ("--", "-")


def test_distances_state_the_share_of_local_picks():
    rows = [("bm25", 6, 1), ("bm25", 7, 2), ("bm25", 800, 1)]
    distances = pd.DataFrame(rows, columns=["heuristic", "distance", "picks"])
    empty, full = draw_distances(distances, ["samenoun", "bm25"], "", "").axes
    assert empty.get_title() == "samenoun: no picks"
    assert full.get_title() == "bm25: 25% within 6 sentences"
    assert sum(bar.get_height() for bar in full.containers[0]) == pytest.approx(100)


def test_the_helpful_picks_are_shown_apart():
    rows = [("bm25", 6, 9, 1), ("bm25", 7, 1, 0), ("bm25", 80, 3, 3)]
    distances = pd.DataFrame(rows, columns=["heuristic", "distance", "picks", "helpful"])
    [axes] = draw_distances(distances, ["bm25"], "", "", only_helpful=True).axes
    assert axes.get_title() == "bm25: 25% within 6 sentences\n(of 4 picks)"


def test_the_published_curves_stand_beside_ours_on_the_same_scale():
    pooled = METRICS.assign(decoding="pooled", f1=99)
    published = read_table(ROOT / "resources/acl2023.csv")
    ours, theirs = draw_curves(pd.concat([METRICS, pooled]), 2, "", "", published).axes
    assert [max(line.get_ydata()) for line in ours.get_lines()] == [80, 86]
    assert max(max(line.get_ydata()) for line in theirs.get_lines()) == 94.37
    assert [y - 80 for y in ours.get_ylim()] == pytest.approx([y - 90.3 for y in theirs.get_ylim()])
