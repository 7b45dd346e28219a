"""Draws two histograms, which correspond to the paper's Figures 3 and 5.

An oracle uses the gold tags to pick the most helpful context for a sentence. Figure 3 shows how far
from the sentence that context lies. Figure 5 shows the lengths of the documents.
"""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from context_ner.report.figures.captions import Caption
from context_ner.report.figures.style import MUTED, add_titles, colour_of, new_figure
from context_ner.retrieval.heuristics import LOCAL_DISTANCE

MOST_BARS = 60


def draw_distances(
    distances: pd.DataFrame,
    caption: Caption,
    heuristics: list[str],
    only_helpful: bool = False,
    published: Mapping[str, float] = {},
) -> Figure:
    if only_helpful:
        distances = distances[distances["helpful"] > 0].assign(picks=lambda rows: rows["helpful"])
    figure = new_figure(caption)
    panels = figure.subplots(1, len(heuristics), sharex=True, sharey=True, squeeze=False)[0]
    farthest = max([LOCAL_DISTANCE, *distances["distance"]])
    # Context within LOCAL_DISTANCE sentences counts as local. The width of the bars is chosen so
    # that no bar mixes local and distant context. Only very long documents need wider bars than
    # that allows.
    width = 1 if farthest <= MOST_BARS else LOCAL_DISTANCE * math.ceil(farthest / (MOST_BARS * 15))
    bins = np.arange(0.5, farthest + width, width).tolist()
    for axes, name in zip(panels, heuristics, strict=True):
        picks = distances[distances["heuristic"] == name]
        axes.axvspan(0.5, LOCAL_DISTANCE + 0.5, color="#DDDDDD", linewidth=0)
        if picks.empty:
            axes.set_title(f"{name}: no picks")
            continue
        sns.histplot(
            picks,
            x="distance",
            weights="picks",
            bins=bins,
            stat="percent",
            color=colour_of(name),
            alpha=1,
            linewidth=0,
            ax=axes,
        )
        local = picks[picks["distance"] <= LOCAL_DISTANCE]["picks"].sum() / picks["picks"].sum()
        title = f"{name}: {local:.0%} within {LOCAL_DISTANCE} sentences"
        if only_helpful:
            title += f"\n(of {picks['picks'].sum():,} picks)"
        elif name in published:
            title += f"\n(published: {published[name]:.0%})"
        axes.set_title(title)
        axes.set(xlabel="Distance in sentences", ylabel="Share of picks (%)")
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
    which = "where it fixes a tag" if only_helpful else "ties included"
    note = f"The oracle's pick at k = 1, {which}, in all folds and runs. Grey band: local context."
    pick = "helpful pick" if only_helpful else "pick"
    shows = f"Histograms of the distance in sentences, for {' and '.join(heuristics)}."
    add_titles(
        figure, caption, f"How far away the oracle's {pick} lies", shows, note, caption.source
    )
    return figure


def draw_lengths(table: pd.DataFrame, caption: Caption) -> Figure:
    lengths = table["sentences"].tolist()
    figure = new_figure(caption)
    axes = figure.subplots()
    bins = MaxNLocator(20, integer=True).tick_values(min(lengths), max(lengths) + 1)
    sns.histplot(x=lengths, bins=list(bins), color=MUTED, ax=axes)
    axes.set(xlabel="Sentences", ylabel="Documents")
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.yaxis.set_major_locator(MaxNLocator(integer=True))
    span = " to ".join(f"{length:,}" for length in sorted({min(lengths), max(lengths)}))
    noun = "documents" if len(lengths) > 1 else "document"
    note = f"{len(lengths)} {noun} of {span} sentences."
    add_titles(
        figure, caption, "Sentences per document", f"A histogram of {note}", note, caption.source
    )
    return figure
