"""Draws a score against k, the number of context sentences.

The plots correspond to the paper's Figures 1, 2, 4 and 6 to 9.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib import rcParams
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from context_ner.evaluation.baselines import with_papers_baseline
from context_ner.evaluation.bootstrap import Bootstrap
from context_ner.experiments.cells import (
    BASELINE_CELL,
    ORACLE_MODE,
    PAPERS_BASELINE_CELL,
    PLAIN_MODE,
)
from context_ner.files.tables import read_table
from context_ner.report.figures.captions import Caption
from context_ner.report.figures.catalogue import Curves
from context_ner.report.figures.style import (
    PAPERS_BASELINE,
    add_titles,
    colour_of,
    line_of,
    new_figure,
)
from context_ner.retrieval.groups import MOST_WORDS
from context_ner.retrieval.heuristics import BASELINE, heuristic_named, in_usual_order

# The error bars at one k are drawn side by side. Together they take up at most this share of the
# smallest gap between two values of k.
SPREAD = 0.5
NO_CONTEXT, TRAINED_WITHOUT = "no context", "trained without\ncontext"


def points_of(bootstrap: Bootstrap, curves: Curves) -> pd.DataFrame:
    """Return the mean score of each point in the figure, and the size of its error bar.

    The error bar shows the 95% interval of the point's gain over no context. The column `reach`
    holds half the width of that interval. The report's main table uses the same intervals.
    """
    rows = []
    for cell in bootstrap.cells:
        if cell.k and cell.has_plain_decoding and curves.shows(cell.heuristic, cell.mode):
            gain = bootstrap.gain([cell], metric=curves.metric)
            reach = gain.high - gain.effect if gain.rules_anything_out else np.nan
            rows.append((cell.heuristic, cell.k, bootstrap.score(cell, curves.metric)[0], reach))
    return pd.DataFrame(rows, columns=["heuristic", "k", "mean", "reach"])


def draw_curves(
    counts: pd.DataFrame,
    caption: Caption,
    curves: Curves,
    published: Path | None = None,
    papers_counts: Path | None = None,
) -> Figure:
    """Draw a score against k for each heuristic.

    `published` is the file of the scores that the paper published. If it is given, those scores are
    drawn in a second panel. `papers_counts` is the counts.csv of our reproduction of the paper. It
    supplies a second baseline, which is a model that was trained without context.
    """
    counts = with_papers_baseline(counts, papers_counts)
    bootstrap = Bootstrap(counts)
    figure = new_figure(caption)
    panels = figure.subplots(1, 2 if published else 1, squeeze=False)[0]
    baseline = bootstrap.score(BASELINE_CELL, curves.metric)[0]
    baselines = {NO_CONTEXT: panels[0].axhline(baseline, **line_of(BASELINE))}
    has_both = PAPERS_BASELINE_CELL in bootstrap.cells
    if has_both:
        other = bootstrap.score(PAPERS_BASELINE_CELL, curves.metric)[0]
        baselines[TRAINED_WITHOUT] = panels[0].axhline(other, **PAPERS_BASELINE)
    points = points_of(bootstrap, curves)
    lines = _draw_panel(panels[0], points)
    panels[0].set_ylabel(f"{curves.metric.capitalize()} (%)")
    notes = [
        explain_bars(counts, caption.unit, bootstrap.books, bool(points["reach"].notna().any())),
        caption.source,
    ]
    if grouped := [name for name in lines if heuristic_named(name).is_grouped]:
        limit = f"a group has up to {MOST_WORDS} words"
        notes.insert(1, f"For {' and '.join(grouped)}, k is an upper limit: {limit}.")
    if published:
        theirs = read_table(published).rename(columns={curves.metric: "mean"})
        style = PAPERS_BASELINE if has_both else line_of(BASELINE)
        panels[1].axhline(theirs[theirs["heuristic"] == BASELINE]["mean"].item(), **style)
        modes = theirs["oracle"].map({False: PLAIN_MODE, True: ORACLE_MODE})
        theirs = theirs[list(map(curves.shows, theirs["heuristic"], modes))]
        lines |= _draw_panel(panels[1], theirs[theirs["k"] > 0].assign(reach=np.nan))
        _use_one_scale(panels)
        panels[0].set_title("This study")
        panels[1].set_title("Published")
        notes[-1] += " Published: Amalvy, Labatut and Dufour (2023)."
        notes.insert(1, "The y axes are shifted, so that the two dotted lines are level.")
    _add_legend(panels[-1], baselines, lines, caption)
    shows = f"A line for each method, against k. Without context the score is {baseline:.2f}."
    if len(points):
        top = next(iter(points.nlargest(1, "mean").itertuples()))
        shows += f" The highest point is {top.heuristic} at k = {top.k}, with {top.mean:.2f}."
    add_titles(figure, caption, curves.title, shows, *notes)
    return figure


def _draw_panel(axes: Axes, points: pd.DataFrame) -> dict[str, Line2D]:
    names, ks = in_usual_order(points["heuristic"]), sorted(set(points["k"]))
    has_bars = points["reach"].notna().any()
    room = SPREAD * min(np.diff(ks), default=1) if has_bars else 0.0
    lines = {}
    for place, name in enumerate(names):
        curve = points[points["heuristic"] == name]
        at = curve["k"] + room * (place - (len(names) - 1) / 2) / max(len(names), 5)
        low, high = curve["mean"] - curve["reach"], curve["mean"] + curve["reach"]
        axes.vlines(at, low, high.clip(upper=100), color=colour_of(name), alpha=0.45, linewidth=0.8)
        lines[name] = axes.plot(at, curve["mean"], **line_of(name))[0]
    _show_ks(axes, ks)
    axes.set_xlabel("Sentences of context, k")
    return lines


def _use_one_scale(panels: Sequence[Axes]) -> None:
    """Give the panels the same span on the y axis, with their baselines at the same height.

    A reader can then compare the gains in the two panels, even if their absolute scores differ.
    """
    baselines = [np.asarray(axes.get_lines()[0].get_ydata())[0] for axes in panels]
    reaches = [np.subtract(a.get_ylim(), b) for a, b in zip(panels, baselines, strict=True)]
    for axes, baseline in zip(panels, baselines, strict=True):
        axes.set_ylim(baseline + np.min(reaches), baseline + np.max(reaches))
    ours, theirs = (set(axes.get_xticks()) for axes in panels)
    # If the panels have no k in common, each keeps its own x axis. A shared axis would squeeze the
    # published curves into a small part of their panel.
    if ours & theirs or not ours:
        for axes in panels:
            _show_ks(axes, sorted(ours | theirs))


def _show_ks(axes: Axes, ks: Sequence[float]) -> None:
    axes.set_xticks(ks)
    axes.set_xlim(min(ks, default=1) - 0.5, max(ks, default=1) + 0.5)


def _add_legend(
    axes: Axes, baselines: dict[str, Line2D], lines: dict[str, Line2D], caption: Caption
) -> None:
    entries: list[tuple[Artist, str]] = [(line, name) for name, line in baselines.items()]
    headings = {"local": "Local", "global": "Global", "guided": "Guided", "own": "Your own"}
    for kind, heading in headings.items():
        names = [name for name in in_usual_order(lines) if heuristic_named(name).kind == kind]
        if group := [(lines[name], caption.name_of(name)) for name in names]:
            entries += [(Line2D([], [], linestyle=""), heading), *group]
    handles, labels = zip(*entries, strict=True)
    is_placed = rcParams["legend.loc"] != "best"  # the user's style file has placed the legend
    place: dict[str, Any] = {"loc": "upper left", "bbox_to_anchor": (1, 1), "handlelength": 3}
    legend = axes.legend(handles, labels, **{} if is_placed else place)
    for text in legend.get_texts():
        if text.get_text() in headings.values():
            text.set_fontweight("bold")


def explain_bars(counts: pd.DataFrame, unit: str, books: int, has_bars: bool) -> str:
    """Return the note that gives the study's size and says what the error bars show."""
    own = counts[counts["mode"] != PAPERS_BASELINE_CELL.mode]
    sizes = {unit: books, "fold": own["fold"].nunique(), "run": own["run"].nunique()}
    size = ", ".join(f"{count} {noun}{'s' if count > 1 else ''}" for noun, count in sizes.items())
    if not has_bars:
        return f"{size}: too few for intervals." if own["k"].any() else f"{size}."
    return (
        f"{size}. Each bar is a 95% interval. If it crosses the dotted line,\n"
        "the gain from context may be chance. With so many bars, a few may clear that line by luck."
    )
