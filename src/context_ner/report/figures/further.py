"""The figures that the paper lacks: of the best method's parts, of reach, and of position."""

from itertools import pairwise

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from context_ner.evaluation.bootstrap import Bootstrap
from context_ner.evaluation.positions import BAND, WRONG
from context_ner.evaluation.selection import (
    best_method,
    reaches,
    steps_to,
    ways_to_give_context,
    without_context,
)
from context_ner.experiments.cells import BASELINE_CELL, PLAIN_MODE
from context_ner.report.figures.captions import Caption
from context_ner.report.figures.curves import explain_bars
from context_ner.report.figures.style import (
    MUTED,
    POOLING,
    add_titles,
    colour_of,
    line_of,
    new_figure,
)
from context_ner.report.wording import signed
from context_ner.retrieval.heuristics import BASELINE

SPREAD = 0.07  # between the bars at one reach
LEAST_MENTIONS = 20  # in a band that is drawn


def draw_parts(counts: pd.DataFrame, caption: Caption) -> Figure:
    """Draw the steps from the baseline to the highest method: each decoding, and then context."""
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
        if has_bars := all(gain.rules_anything_out for gain in gains):
            low, high = (baseline[0] + np.array([(gain.low, gain.high) for gain in gains])).T
            axes.vlines(at, low, high, color=look["color"], alpha=0.45, linewidth=0.8)
        axes.plot(
            at, [baseline[0] + gain.effect for gain in gains], label=caption.name_of(name), **look
        )
    axes.set_xticks(range(len(modes)), [*(f"{words:,}" for words in limits.values()), "no limit"])
    axes.set(xlabel="Reach of retrieval and pooling, in words", ylabel="F1 (%)")
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1), handlelength=3)
    shows = f"A line for each of {', '.join(ways)}, from the shortest reach to none."
    bars = explain_bars(counts, caption.unit, bootstrap.books, has_bars)
    notes = bars, f"Without pooling, decoding is {alone.decoding}.", caption.source
    add_titles(figure, caption, "F1 by how far context may reach", shows, *notes)
    return figure


def draw_positions(positions: pd.DataFrame, caption: Caption) -> Figure:
    figure, names = new_figure(caption), positions["heuristic"].unique()
    panels = figure.subplots(1, len(names), sharey=True, squeeze=False)[0]
    for axes, name in zip(panels, names, strict=True):
        sums = positions[positions["heuristic"] == name].groupby("position")[["mentions", *WRONG]]
        bands = sums.sum().query(f"mentions >= {LEAST_MENTIONS}")
        looks = {
            "No context": {**line_of(BASELINE), "marker": "."},
            "Context in the document's order": {"color": colour_of("passage"), "marker": "o"},
            "The same context, all after the sentence": {**POOLING, "marker": "x"},
        }
        for column, (label, look) in zip(WRONG, looks.items(), strict=True):
            wrong = 100 * bands[column] / bands["mentions"]
            axes.plot(bands.index + BAND / 2, wrong, label=label, **look)
        counts = [f"{n / 1000:.0f}k" if n >= 10_000 else f"{n:,}" for n in bands["mentions"]]
        labels = [f"{end}\n{n}" for end, n in zip(bands.index + BAND, counts, strict=True)]
        axes.set_xticks(bands.index + BAND / 2, labels, fontsize="x-small")
        axes.set(title=caption.name_of(name), xlabel="Last position, and number of names")
    panels[0].set(ylabel="Wrong names (%)", ylim=(0, None))
    panels[0].legend(loc="upper left", bbox_to_anchor=(0, -0.38))
    note = (
        "A name's position is the number of wordpieces (words or parts of words) that the model "
        "reads before it, when the context is in the document's order. "
        "The three lines score the same mentions, counted at every k and in every run. "
        f"Positions with fewer than {LEAST_MENTIONS} mentions are left out."
    )
    shows = "The share of wrong mentions by position, without context and in two layouts of it."
    add_titles(figure, caption, "Errors by a mention's position", shows, note, caption.source)
    return figure
