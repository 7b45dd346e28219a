"""Draws F1 against the reach, which limits how many words away a sentence's context may be."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from context_ner.evaluation.bootstrap import Bootstrap
from context_ner.evaluation.selection import (
    reaches,
    ways_to_give_context,
    without_context,
)
from context_ner.experiments.cells import PLAIN_MODE
from context_ner.report.figures.captions import Caption
from context_ner.report.figures.curves import explain_bars
from context_ner.report.figures.style import (
    POOLING,
    add_titles,
    line_of,
    new_figure,
)
from context_ner.retrieval.heuristics import BASELINE

SPREAD = 0.07  # the horizontal gap between the error bars of two methods at the same reach


def draw_reach(counts: pd.DataFrame, caption: Caption) -> Figure:
    bootstrap, figure = Bootstrap(counts), new_figure(caption)
    limits = reaches(bootstrap.cells)
    modes = [*limits, PLAIN_MODE]
    axes, alone = figure.subplots(), without_context(bootstrap.cells)
    baseline = bootstrap.score(alone)
    axes.axhline(baseline[0], label="no context", **line_of(BASELINE))
    ways, has_bars = ways_to_give_context(bootstrap.cells), False
    for place, (name, cell) in enumerate(ways.items()):
        gains = [
            bootstrap.interval(bootstrap.score(cell._replace(mode=m)) - baseline) for m in modes
        ]
        at = np.arange(len(modes)) + SPREAD * (place - (len(ways) - 1) / 2)
        look = line_of(cell.heuristic) if cell.k else POOLING
        has_bars = all(gain.rules_anything_out for gain in gains)
        if has_bars:
            low, high = (baseline[0] + np.array([(gain.low, gain.high) for gain in gains])).T
            axes.vlines(at, low, high, color=look["color"], alpha=0.45, linewidth=0.8)
        axes.plot(
            at, [baseline[0] + gain.effect for gain in gains], label=caption.name_of(name), **look
        )
    axes.set_xticks(range(len(modes)), [*(f"{words:,}" for words in limits.values()), "no limit"])
    axes.set(xlabel="Reach of retrieval and pooling, in words", ylabel="F1 (%)")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), handlelength=3)
    shows = f"A line for each of {', '.join(ways)}, from the shortest reach to no limit."
    bars = explain_bars(counts, caption.unit, bootstrap.books, has_bars)
    notes = bars, f"Without pooling, decoding is {alone.decoding}.", caption.source
    add_titles(figure, caption, "F1 by how far context may reach", shows, *notes)
    return figure
