"""Draws the share of wrongly tagged mentions against their position in the model's input."""

import pandas as pd
from matplotlib.figure import Figure

from context_ner.evaluation.positions import BAND, WRONG
from context_ner.report.figures.captions import Caption
from context_ner.report.figures.style import (
    POOLING,
    add_titles,
    colour_of,
    line_of,
    new_figure,
)
from context_ner.retrieval.heuristics import BASELINE

# Positions are grouped into bands of BAND wordpieces. A band is drawn only if it has at least this
# many mentions.
LEAST_MENTIONS = 20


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
        axes.set(title=caption.name_of(name), xlabel="Position (number of names below)")
    panels[0].set(ylabel="Wrong names (%)", ylim=(0, None))
    panels[0].legend(loc="upper left", bbox_to_anchor=(0, -0.38))
    note = (
        "A name's position is the number of wordpieces (words or parts of words) that the model "
        "reads before it, when the context is in the document's order. "
        "The three lines score the same mentions, counted at every k and in every run. "
        f"Each point covers the {BAND} positions up to its label. "
        f"Points with fewer than {LEAST_MENTIONS} mentions are left out."
    )
    shows = "The share of wrong names by position. Each line is one way to place the context."
    add_titles(figure, caption, "Errors by a mention's position", shows, note, caption.source)
    return figure
