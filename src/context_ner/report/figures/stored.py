"""Draws any figure from a folder of stored results."""

from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from context_ner.evaluation.baselines import with_papers_baseline
from context_ner.files.tables import read_table
from context_ner.report.figures.captions import caption_for
from context_ner.report.figures.curves import draw_curves
from context_ner.report.figures.further import FURTHER_FIGURES
from context_ner.report.figures.histograms import draw_distances, draw_lengths
from context_ner.report.figures.review_curve import draw_review_curve
from context_ner.study import grid, published
from context_ner.study.results import read_settings


def draw_stored(name: str, folder: Path) -> Figure:
    study = read_settings(folder)
    table = read_table(folder / f"{grid.table_of_figure(name)}.csv")
    if name == "review":
        if (peer := folder / "correction" / "cleanlab.csv").exists():
            table = pd.concat([table, read_table(peer)])
        return draw_review_curve(table, caption_for(study, study.correction.model))
    caption = caption_for(study, study.network)
    if name in FURTHER_FIGURES:
        return FURTHER_FIGURES[name](table, caption)
    if name == "figure_5":
        return draw_lengths(table, caption)
    if name.startswith("figure_3"):
        heuristics, theirs = grid.distance_heuristics(study), published.local_picks_for(study)
        return draw_distances(table, heuristics, caption, name.endswith("helpful"), theirs)
    counts = with_papers_baseline(table, published.baseline_counts_for(study))
    return draw_curves(counts, int(name[-1]), caption, published.curves_for(study))
