"""Draws each heuristic's F1 with and without each control.

A control is a variant of the experiment that tests another explanation for the effect of context.
For example, one control moves all the context after the sentence, to test whether the sentence's
position matters. The x axis is k, the number of context sentences.
"""

import math
from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from context_ner.evaluation.bootstrap import Bootstrap
from context_ner.experiments import CONTROLS
from context_ner.experiments.cells import BASELINE_CELL
from context_ner.experiments.experiment import Experiment
from context_ner.report.figures.captions import Caption
from context_ner.report.figures.style import MUTED, add_titles, colour_of, line_of, new_figure
from context_ner.retrieval.heuristics import BASELINE, in_usual_order

PANELS_IN_A_ROW = 3
SPREAD = 0.1  # the gap between the error bars of two heuristics, in units of k
USUAL: dict[str, Any] = {"linestyle": "-", "linewidth": 1.4, "marker": "o", "markersize": 3.5}
CONTROLLED: dict[str, Any] = {"linestyle": "--", "linewidth": 1.2, "marker": "x", "markersize": 5}


def draw_controls(counts: pd.DataFrame, caption: Caption) -> Figure:
    bootstrap, figure = Bootstrap(counts), new_figure(caption)
    controls = [each for each in CONTROLS if each.name in set(counts["mode"])]
    rows = math.ceil(len(controls) / PANELS_IN_A_ROW)
    figure.set_figheight(figure.get_figheight() * (1 + rows) / 2)
    heuristics: set[str] = set()
    for number, control in enumerate(controls, start=1):
        axes = figure.add_subplot(rows, math.ceil(len(controls) / rows), number)
        heuristics.update(_draw_panel(axes, bootstrap, control))
    figure.axes[0].set_ylabel("F1 (%)")
    looks = {
        "no context": line_of(BASELINE),
        "without the control": {"color": MUTED, **USUAL},
        "with the control": {"color": MUTED, **CONTROLLED},
        **{
            caption.name_of(name): {"color": colour_of(name), "linewidth": 4}
            for name in in_usual_order(heuristics)
        },
    }
    handles = [Line2D([], [], label=label, **look) for label, look in looks.items()]
    figure.axes[-1].legend(handles=handles, loc="upper left", bbox_to_anchor=(1, 1))
    shows = f"A panel of F1 against k for each control: {'; '.join(c.label for c in controls)}."
    note = (
        f"Bars: 95% interval of the control's effect, paired over {caption.unit}s. A bar that "
        "does not reach the solid line shows an effect, with no allowance for multiple comparisons."
    )
    add_titles(figure, caption, "F1 with and without each control", shows, note, caption.source)
    return figure


def _draw_panel(axes: Axes, bootstrap: Bootstrap, control: Experiment) -> list[str]:
    """Draw the panel of one control, and return the heuristics that were tested with it."""
    cells = [c for c in bootstrap.cells if c.mode == control.name and c.k and c.has_plain_decoding]
    names = in_usual_order(cell.heuristic for cell in cells)
    axes.axhline(bootstrap.score(BASELINE_CELL)[0], **line_of(BASELINE))
    for place, name in enumerate(names):
        own, colour = [cell for cell in cells if cell.heuristic == name], colour_of(name)
        ks = [cell.k + SPREAD * (place - (len(names) - 1) / 2) for cell in own]
        scores = [bootstrap.score(cell) for cell in own]
        usual = [bootstrap.score(cell._replace(mode=control.usual_mode)) for cell in own]
        axes.plot(ks, [score[0] for score in usual], color=colour, **USUAL)
        axes.plot(ks, [score[0] for score in scores], color=colour, **CONTROLLED)
        for k, score, other in zip(ks, scores, usual, strict=True):
            if (effect := bootstrap.interval(score - other)).rules_anything_out:
                low, high = other[0] + effect.low, min(100, other[0] + effect.high)
                axes.vlines(k, low, high, color=colour, alpha=0.45, linewidth=0.8)
    title = f"Oracles,\n{control.label}" if control.is_of_oracles else control.label.capitalize()
    axes.set(title=title, xlabel="k", xticks=sorted({cell.k for cell in cells}))
    return names
