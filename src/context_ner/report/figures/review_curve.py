"""F1 against the number of rows reviewed."""

import pandas as pd
from matplotlib.figure import Figure

from context_ner.report.figures.captions import Caption
from context_ner.report.figures.style import MUTED, add_titles, new_figure

PANELS = {"f1_per": "Persons", "f1_all": "All types"}
LINES = {
    "sheet": {"color": "#0050A0", "linestyle": "-", "label": "the sheet's order"},
    "model confidence": {"color": MUTED, "linestyle": "--", "label": "model confidence alone"},
}


def draw_review_curve(curve: pd.DataFrame, caption: Caption) -> Figure:
    figure = new_figure()
    for axes, (column, title) in zip(figure.subplots(1, 2), PANELS.items(), strict=True):
        for order, line in LINES.items():
            if not (points := curve[curve["order"] == order]).empty:
                axes.plot(points["rows"], points[column], **line)
        axes.set(title=title, xlabel="Rows reviewed", ylabel="F1 against the reference (%)")
    figure.legend(*axes.get_legend_handles_labels(), loc="upper right", ncols=2, fontsize=8)
    note = "The reference stands in for the reviewer, with one decision for each row."
    add_titles(figure, f"{caption.prefix}What reviewing gains", note, caption.source)
    return figure
