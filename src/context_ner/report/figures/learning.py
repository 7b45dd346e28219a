"""Draws each model's training loss and development-set F1 against the number of training steps."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from context_ner.report.figures.captions import Caption
from context_ner.report.figures.style import add_titles, colour_of, new_figure
from context_ner.retrieval.heuristics import PASSAGE


def draw_learning(learning: pd.DataFrame, caption: Caption) -> Figure:
    figure, colour = new_figure(caption), colour_of(PASSAGE)
    learning = learning.assign(dev_f1=pd.to_numeric(learning["dev_f1"], errors="coerce"))
    has_dev = learning["dev_f1"].notna().any()
    panels = figure.subplots(1, 2 if has_dev else 1, sharex=True, squeeze=False)[0]
    models = learning.groupby(["model", "fold", "run"])
    opacity = 1 if models.ngroups == 1 else 0.5
    for _, rows in models:
        panels[0].plot(rows["step"], rows["loss"], color=colour, alpha=opacity)
        if has_dev:
            scored, kept = rows.dropna(subset="dev_f1"), rows[rows["kept"]]
            panels[1].plot(scored["step"], scored["dev_f1"], ".-", color=colour, alpha=opacity)
            panels[1].plot(
                kept["step"], kept["dev_f1"], "o", color="#222222", fillstyle="none", ms=9
            )
    panels[0].set(xlabel="Steps", ylabel="Training loss", yscale="log")
    # The default labels of a log axis need Matplotlib's mathtext, which style.py turns off.
    panels[0].yaxis.set_major_formatter("{x:g}")
    panels[0].yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    panels[0].yaxis.set_minor_formatter(NullFormatter())
    note = "A line is one model. The loss is the mean since the point before."
    if has_dev:
        panels[1].set(xlabel="Steps", ylabel="F1 on the development set (%)")
        note += " A ring marks the weights that were kept."
    shows = "The training loss" + (", and F1 on the development set," if has_dev else "")
    add_titles(figure, caption, "Learning curve", f"{shows} against steps.", note, caption.source)
    return figure
