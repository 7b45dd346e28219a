"""Draws how much of a study's F1 gain comes from decoding, and how much comes from context."""

from itertools import pairwise

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from context_ner.evaluation.bootstrap import Bootstrap
from context_ner.evaluation.selection import (
    best_method,
    steps_to,
)
from context_ner.experiments.cells import BASELINE_CELL
from context_ner.report.figures.captions import Caption
from context_ner.report.figures.style import (
    MUTED,
    POOLING,
    add_titles,
    colour_of,
    new_figure,
)
from context_ner.report.wording import signed


def draw_parts(counts: pd.DataFrame, caption: Caption) -> Figure:
    """Draw how F1 changes, step by step, from the baseline to the method with the highest F1.

    The baseline has no context, and gives each word its likeliest tag. Each step moves to the next
    decoding. If the best method has context, a last step adds that context.
    """
    bootstrap, figure = Bootstrap(counts), new_figure(caption)
    best, axes = best_method(bootstrap), figure.subplots()
    axes.use_sticky_edges = False
    steps = {"each sentence alone": BASELINE_CELL}
    for cell in steps_to(best, bootstrap.cells)[1:]:
        context = f"context: {caption.name_of(cell.heuristic)}, k = {cell.k}"
        steps[f"+ {context}" if cell.k else f"+ {cell.decoding} decoding"] = cell
    scores = [bootstrap.score(cell) for cell in steps.values()]
    labels = [f"{scores[0][0]:.2f}"]
    for place, (before, after) in enumerate(pairwise(scores), start=1):
        gain = bootstrap.interval(after - before)
        axes.barh(place, gain.effect, 0.5, before[0], color=colour_of("passage"), alpha=0.35)
        if gain.rules_anything_out:
            low, high = np.clip([before[0] + gain.low, before[0] + gain.high], 0, 100)
            axes.hlines(place, low, high, MUTED, linewidth=0.8)
        labels.append(f"{after[0]:.2f} ({signed(gain.effect)})")
    axes.plot([each[0] for each in scores], range(len(steps)), **POOLING, linestyle="")
    axes.set_yticks(range(len(steps)), list(steps))
    axes.secondary_yaxis("right").set_yticks(range(len(steps)), labels)
    axes.set(xlabel="F1 (%)", ylim=(len(steps) - 0.4, -0.6))
    shows = "; ".join(map(": ".join, zip(steps, labels, strict=True))) + "."
    note = (
        "Lines: 95% interval of each step's gain. "
        "The steps lead to the method with the highest test score, which is optimistic."
    )
    add_titles(figure, caption, "What decoding and context each add", shows, note, caption.source)
    return figure
