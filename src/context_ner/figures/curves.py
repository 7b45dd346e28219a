"""Figures 1, 2, 4 and 6 to 9: a score against k."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from context_ner.config import BASELINE
from context_ner.figures.style import add_titles, colour_of, line_of, new_figure
from context_ner.grid import RESTRICTED_PAIR
from context_ner.heuristics import LOCAL_DISTANCE, heuristic_named, in_usual_order


@dataclass(frozen=True)
class Curves:
    metric: str
    oracle: bool
    title: str
    only: tuple[str, ...] = ()


CURVES = {
    1: Curves("f1", False, "F1 of the retrieval heuristics"),
    2: Curves("f1", True, "F1 of the oracles"),
    4: Curves(
        "f1", True, f"Oracle bm25, with and without the nearest {LOCAL_DISTANCE}", RESTRICTED_PAIR
    ),
    6: Curves("precision", False, "Precision of the retrieval heuristics"),
    7: Curves("recall", False, "Recall of the retrieval heuristics"),
    8: Curves("precision", True, "Precision of the oracles"),
    9: Curves("recall", True, "Recall of the oracles"),
}


def summarise(metrics: pd.DataFrame, metric: str) -> pd.DataFrame:
    """Each point's mean, and the spread of its gain over the baseline of the same fold and run.

    Folds differ far more than heuristics do, so the spread of raw scores would hide them all.
    """
    baseline = metrics[metrics["heuristic"] == BASELINE].set_index(["fold", "run"])[metric]
    paired = metrics.join(baseline.rename("baseline"), on=["fold", "run"])
    points = paired.assign(gain=paired[metric] - paired["baseline"]).groupby(
        ["heuristic", "oracle", "k"], as_index=False
    )
    return points.agg(mean=(metric, "mean"), spread=("gain", "std"))


def draw_curves(
    metrics: pd.DataFrame,
    number: int,
    prefix: str,
    source: str,
    published: pd.DataFrame | None = None,
) -> Figure:
    curves = CURVES[number]
    figure = new_figure()
    panels = figure.subplots(1, 1 if published is None else 2, squeeze=False)[0]
    points = summarise(metrics[metrics["decoding"] == "plain"], curves.metric)
    lines = _draw_panel(panels[0], points, curves)
    panels[0].set_ylabel(f"{curves.metric.capitalize()} (%)")
    notes = [_explain_bands(metrics), source]
    if published is not None:
        theirs = published.assign(mean=published[curves.metric], spread=0)
        lines |= _draw_panel(panels[1], theirs, curves)
        _use_one_scale(panels)
        panels[0].set_title("This study")
        panels[1].set_title("Published")
        notes[-1] += " Published: Amalvy, Labatut and Dufour (2023)."
    _add_legend(panels[-1], lines)
    add_titles(figure, f"{prefix}{curves.title}", *notes)
    return figure


def _draw_panel(axes: Axes, points: pd.DataFrame, curves: Curves) -> dict[str, Line2D]:
    baseline = points[points["heuristic"] == BASELINE]["mean"].item()
    lines = {BASELINE: axes.axhline(baseline, **line_of(BASELINE))}
    shown = points[(points["oracle"] == curves.oracle) & (points["heuristic"] != BASELINE)]
    for name in curves.only or in_usual_order(shown["heuristic"]):
        lines[name] = _draw_curve(axes, name, shown[shown["heuristic"] == name])
    axes.set_xticks(sorted(set(shown["k"])))
    axes.set_xlabel("Sentences of context, k")
    return lines


def _use_one_scale(panels: Sequence[Axes]) -> None:
    """The same span, with the baselines level, so that gains compare even where scores do not."""
    baselines = [np.asarray(axes.get_lines()[0].get_ydata())[0] for axes in panels]
    reaches = [np.subtract(a.get_ylim(), b) for a, b in zip(panels, baselines, strict=True)]
    for axes, baseline in zip(panels, baselines, strict=True):
        axes.set_ylim(baseline + np.min(reaches), baseline + np.max(reaches))


def _draw_curve(axes: Axes, name: str, curve: pd.DataFrame) -> Line2D:
    # A band around a single point needs some width to be seen.
    edges = curve if len(curve) > 1 else pd.concat([curve, curve]).assign(k=curve["k"].item())
    ks = edges["k"] if len(curve) > 1 else edges["k"] + [-0.03, 0.03]
    low, high = edges["mean"] - edges["spread"], edges["mean"] + edges["spread"]
    axes.fill_between(ks, low, high.clip(upper=100), color=colour_of(name), alpha=0.1, linewidth=0)
    return axes.plot(curve["k"], curve["mean"], **line_of(name))[0]


def _add_legend(axes: Axes, lines: dict[str, Line2D]) -> None:
    entries: list[tuple[Artist, str]] = [(lines[BASELINE], "no context")]
    headings = {"local": "Local", "global": "Global", "guided": "Guided", "own": "Your own"}
    for kind, heading in headings.items():
        names = [name for name in in_usual_order(lines) if heuristic_named(name).kind == kind]
        if group := [(lines[name], name) for name in names]:
            entries += [(Line2D([], [], linestyle=""), heading), *group]
    handles, labels = zip(*entries, strict=True)
    legend = axes.legend(handles, labels, loc="upper left", bbox_to_anchor=(1, 1), handlelength=3)
    for text in legend.get_texts():
        if text.get_text() in headings.values():
            text.set_fontweight("bold")


def _explain_bands(metrics: pd.DataFrame) -> str:
    folds, runs = metrics["fold"].nunique(), metrics["run"].nunique()
    if folds * runs == 1:
        return "One fold and one run, so there is no band."
    return (
        f"Mean of {folds} fold{'s' * (folds > 1)} × {runs} run{'s' * (runs > 1)}. "
        "Bands: ±1 standard deviation of the gain over no context in the same fold and run."
    )
