import pandas as pd
import pytest
from made_up import made_up

from context_ner.bundle import ROOT
from context_ner.errors import UserError
from context_ner.evaluation.bootstrap import Bootstrap
from context_ner.experiments.cells import BASELINE_CELL, PAPERS_BASELINE_CELL, Cell
from context_ner.report.figures.captions import Caption
from context_ner.report.figures.catalogue import FIGURES
from context_ner.report.figures.controls import draw_controls
from context_ner.report.figures.curves import draw_curves
from context_ner.report.figures.histograms import draw_distances
from context_ner.report.figures.style import save
from context_ner.study.config import parse_config

GAINS = {
    Cell("before", "plain", 1): 1,
    Cell("bm25", "plain", 1): 2,
    Cell("bm25", "plain", 2): 3,
    Cell("bm25", "oracle", 1): 6,
    Cell("bm25", "oracle", 1, "pooled"): 9,
    Cell("bm25", "helpful", 1): 9,
}
COUNTS = made_up(GAINS, noise=0).assign(predicted=lambda rows: rows["correct"] * 1.25)
RECALL = Bootstrap(COUNTS).score(BASELINE_CELL, "recall")[0]


def draw_number(counts, number, caption, published=None):
    curves = FIGURES[f"figure_{number}"].options(parse_config({}))["curves"]
    return draw_curves(counts, caption, curves, published)


def lines_of(number):
    return draw_number(COUNTS, number, Caption()).axes[0].get_lines()


def test_a_bar_is_the_interval_that_the_table_gives():
    cell = Cell("bm25", "plain", 1)
    bootstrap = Bootstrap(counts := made_up({cell: 1}, books=6, folds=2, noise=3))
    [bars] = draw_number(counts, 1, Caption()).axes[0].collections
    [[(_, low), (_, high)]] = bars.get_segments()
    gain, baseline = bootstrap.gain([cell]), bootstrap.score(BASELINE_CELL)[0]
    assert (low, high) == pytest.approx((baseline + gain.low, baseline + gain.high))


@pytest.mark.parametrize(
    ("number", "level", "gains"),
    [(7, RECALL, [0, 0, 1, 2, 3]), (9, RECALL, [0, 0, 6]), (8, 80, [0, 0, 0])],
)
def test_a_figure_shows_its_own_metric_and_the_baseline(number, level, gains):
    shown = [y - level for line in lines_of(number) for y in line.get_ydata()]
    assert shown == pytest.approx(gains, abs=1e-6)


def test_a_heuristic_keeps_its_colour_and_local_ones_are_dashed():
    (_, before, bm25), (_, oracle) = lines_of(1), lines_of(2)
    assert before.get_color() != bm25.get_color() == oracle.get_color()
    assert (before.get_linestyle(), bm25.get_linestyle()) == ("--", "-")


def test_distances_state_the_share_of_local_picks():
    rows = [("bm25", 6, 1), ("bm25", 7, 2), ("bm25", 800, 1)]
    distances = pd.DataFrame(rows, columns=["heuristic", "distance", "picks"])
    empty, full = draw_distances(distances, Caption(), ["samenoun", "bm25"]).axes
    assert empty.get_title() == "samenoun: no picks"
    assert full.get_title() == "bm25: 25% within 6 sentences"
    assert sum(bar.get_height() for bar in full.containers[0]) == pytest.approx(100)


def test_the_helpful_picks_are_shown_apart():
    rows = [("bm25", 6, 9, 1), ("bm25", 7, 1, 0), ("bm25", 80, 3, 3)]
    distances = pd.DataFrame(rows, columns=["heuristic", "distance", "picks", "helpful"])
    [axes] = draw_distances(distances, Caption(), ["bm25"], only_helpful=True).axes
    assert axes.get_title() == "bm25: 25% within 6 sentences\n(of 4 picks)"


def test_the_published_curves_stand_beside_ours_on_the_same_scale():
    counts = made_up({**GAINS, PAPERS_BASELINE_CELL: -1}, noise=0)
    ours, theirs = draw_number(counts, 2, Caption(), ROOT / "resources/acl2023.csv").axes
    assert [max(line.get_ydata()) - RECALL for line in ours.lines] == pytest.approx([0, -1, 6])
    assert max(max(line.get_ydata()) for line in theirs.lines) == 94.37
    assert [y - RECALL + 90.3 for y in ours.get_ylim()] == pytest.approx(theirs.get_ylim())
    assert ours.get_xlim() == theirs.get_xlim()


def test_whole_passages_leave_the_published_curves_their_own_k():
    counts = made_up({Cell("passage", "plain", 32): 3})
    figure = draw_number(counts, 1, Caption(), ROOT / "resources/acl2023.csv")
    assert [axes.get_xlim() for axes in figure.axes] == [(31.5, 32.5), (0.5, 6.5)]


def test_a_style_file_sets_fonts_and_size_and_titles_can_be_left_out(tmp_path):
    (style := tmp_path / "acl.mplstyle").write_text(
        "font.family: DejaVu Serif\nfont.size: 12\nfigure.figsize: 3, 2.5\n"
    )
    figure = draw_number(COUNTS, 1, Caption(style=str(style), titles=False))
    label = figure.axes[0].xaxis.label
    assert (label.get_fontname(), label.get_fontsize()) == ("DejaVu Serif", 12)
    assert (list(figure.get_size_inches()), figure.texts) == ([3, 2.5], [])
    save(figure, tmp_path / "figure.png")
    assert 'width="216pt"' in (tmp_path / "figure.svg").read_text()
    assert draw_number(COUNTS, 1, Caption()).axes[0].xaxis.label.get_fontname() == "DejaVu Sans"


@pytest.mark.parametrize(
    ("line", "message"),
    [("font.sise: 9", "line 1"), ("font.size: big", "line 1"), ("font.family: Nosuch", "no font")],
)
def test_a_faulty_style_is_refused(tmp_path, line, message):
    (style := tmp_path / "acl.mplstyle").write_text(line)
    with pytest.raises(UserError, match=f"acl.mplstyle.*{message}"):
        draw_number(COUNTS, 1, Caption(style=str(style)))


def test_a_control_is_drawn_beside_the_cells_that_it_is_compared_with():
    gains = {**GAINS, Cell("bm25", "target_first", 1): 4, Cell("bm25", "greedy", 1): 8}
    counts = made_up(gains, noise=0)
    baseline = Bootstrap(counts).score(BASELINE_CELL)[0]
    drawn = [
        [line.get_ydata()[0] - baseline for line in axes.get_lines()]
        for axes in draw_controls(counts, Caption()).axes
    ]
    assert drawn == [pytest.approx([0, 2, 4], abs=0.2), pytest.approx([0, 6, 8], abs=0.2)]
