"""Draws how much F1 each kind of context gains on each corpus."""

import pandas as pd
from matplotlib.figure import Figure

from context_ner.report.corpora import KINDS
from context_ner.report.figures.captions import Caption
from context_ner.report.figures.style import POOLING, add_titles, line_of, new_figure
from context_ner.retrieval.heuristics import BASELINE, HEURISTICS

NOTE = (
    "Lines: 95% interval, paired over documents, or over the parts of Moby Dick. Each gain is over "
    "the same model on single sentences, whose F1 is in brackets. The models differ. "
    "Retrieved context was not tested on the abstracts."
)


def draw_corpora(gains: pd.DataFrame, caption: Caption) -> Figure:
    figure = new_figure(caption)
    panels = figure.subplots(1, len(KINDS), sharex=True, sharey=True)
    corpora = gains.drop_duplicates("study").reset_index()
    labels = map("{}\n({:.1f})".format, corpora["corpus"], corpora["f1_alone"])
    panels[0].set_yticks(corpora.index, list(labels))
    for axes, (name, kind) in zip(panels, KINDS.items(), strict=True):
        rows = gains[gains["context"] == kind]
        look = line_of(name) if name in HEURISTICS else POOLING
        places = corpora.index[corpora["study"].isin(rows["study"])]
        axes.locator_params(axis="x", nbins=6)
        axes.axvline(0, **line_of(BASELINE))
        axes.hlines(places, rows["gain_low"], rows["gain_high"], look["color"], linewidth=1)
        axes.plot(rows["gain"], places, **{**look, "linestyle": ""})
        axes.set(title=kind, xlabel="Gain in F1", ylim=(len(corpora) - 0.5, -0.5))
    shows = "A point and an interval for each corpus and kind of context."
    add_titles(figure, caption, "What each kind of context gains", shows, NOTE)
    return figure
