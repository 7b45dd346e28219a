"""Draws how the tags of a corpus improve during a simulated review.

The reviewer works through a spreadsheet in which each row is a possible annotation error. The x
axis is the number of rows reviewed so far. The y axis is the F1 of the corrected tags, measured
against a reference version of the corpus.
"""

import pandas as pd
from matplotlib.figure import Figure

from context_ner.report.figures.captions import Caption
from context_ner.report.figures.style import MUTED, add_titles, new_figure

PERSONS = "f1_per"
LINES = {
    "sheet": {"color": "#0050A0", "linestyle": "-", "label": "the sheet's order"},
    "no focus": {"color": "#D54000", "linestyle": "-.", "label": "without its focus"},
    "model confidence": {"color": MUTED, "linestyle": ":", "label": "model confidence"},
    "cleanlab": {"color": "#009E73", "linestyle": "--", "label": "cleanlab"},
}


def draw_review_curve(curve: pd.DataFrame, caption: Caption) -> Figure:
    """Draw one panel for the F1 of person names, and one for the F1 of all entity types.

    If `curve` scores several groups of books separately, each group gets its own panel for person
    names.
    """
    groups = [column for column in curve.columns[::-1] if column.startswith(f"{PERSONS}_")]
    panels = {column: f"Persons, {column.removeprefix(f'{PERSONS}_')}" for column in groups}
    panels = {**(panels or {PERSONS: "Persons"}), "f1_all": "All types"}
    figure = new_figure(caption)
    all_axes = figure.subplots(1, len(panels))
    for axes, (column, title) in zip(all_axes, panels.items(), strict=True):
        for order, line in LINES.items():
            if not (points := curve[curve["order"] == order]).empty:
                axes.plot(points["rows"], points[column], **line)
        axes.set(title=title, xlabel="Rows reviewed")
        if column in groups[1:]:
            axes.sharey(all_axes[0])
            axes.autoscale()
    all_axes[0].set_ylabel("F1 against the reference (%)")
    axes.legend(loc="lower right", fontsize="x-small")
    note = "The review is simulated: each row gets one decision, from the reference corpus."
    add_titles(
        figure,
        caption,
        "What reviewing gains",
        "F1 against the rows reviewed.",
        note,
        caption.source,
    )
    return figure
