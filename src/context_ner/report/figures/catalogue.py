"""Lists every figure that the project can draw.

To add a figure, write a function that draws it, and add a `FigureSpec` to `_SPECS`.

This module imports no plotting library, because the Snakemake workflow imports this module just to
plan its jobs.
"""

from collections.abc import Callable, Container
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from context_ner.corpus.sources import REFERENCES
from context_ner.experiments.cells import ORACLE_MODE, PLAIN_MODE
from context_ner.experiments.target_first import TARGET_FIRST
from context_ner.report.figures.captions import caption_for
from context_ner.retrieval.heuristics import BASELINE
from context_ner.study import grid, published
from context_ner.study.config import Study


@dataclass(frozen=True, kw_only=True)
class FigureSpec:
    """Describes one figure: how it is drawn, from which table, and for which studies."""

    # The name of the figure's files in figures/, without the extension.
    name: str
    # The function that draws the figure, as `module:function` in this package. The function
    # receives the table, a `caption` and the `options` below. It returns a Matplotlib figure.
    draw: str
    # The name of the study's CSV file that the figure is drawn from, without ".csv".
    table: str = "counts"
    # Tells whether a study has the data for the figure.
    applies: Callable[[Study], bool] = lambda study: study.is_scored
    # Returns further keyword arguments for `draw`. If an argument is a `Path`, that file becomes an
    # input of the Snakemake job that draws the figure.
    options: Callable[[Study], dict[str, Any]] = lambda study: {}
    # `shows(heuristic, mode)` tells whether the figure needs that pair's scores, as in
    # `shows("bm25", "oracle")`. The workflow then runs only the experiments that the figure needs.
    # If `shows` is None, the figure waits for the whole study.
    shows: Callable[[str, str], bool] | None = None
    # A second table. If the study's folder has this table, its rows are added to those of `table`.
    optional_table: str | None = None
    papers_number: int | None = None  # which of the paper's figures this one reproduces
    # Whether the figure is visible when the report opens, rather than in a collapsed section.
    leads: bool = False
    # The section of the report in which the figure appears, such as "questions".
    section: str = ""
    # If the model has failed to learn, no method can be called the best. The report then leaves
    # out every figure that has this flag.
    shows_a_best_method: bool = False
    # Whether the figure is about correcting the corpus's tags. The report leaves out such figures.
    is_of_correction: bool = False

    def arguments(self, study: Study) -> dict[str, Any]:
        """Return the keyword arguments that the `draw` function receives along with the table."""
        model = study.correction.ner_model if self.is_of_correction else study.network
        return {"caption": caption_for(study, model), **self.options(study)}

    def tables_in(self, folder: Path) -> list[Path]:
        tables = [folder / f"{self.table}.csv"]
        if self.optional_table and (other := folder / f"{self.optional_table}.csv").exists():
            tables.append(other)
        return tables


@dataclass(frozen=True)
class Curves:
    """Describes a figure that plots a score against k, the number of context sentences."""

    metric: str
    mode: str
    title: str
    only: tuple[str, ...] = ()  # the heuristics to draw; by default, all of them

    def shows(self, heuristic: str, mode: str) -> bool:
        is_a_curve = mode == self.mode and (heuristic in self.only or not self.only)
        return is_a_curve or (heuristic, mode) == (BASELINE, PLAIN_MODE)


def _curves(number: int, curves: Curves, leads: bool = False) -> FigureSpec:
    def applies(study: Study) -> bool:
        if curves.mode == PLAIN_MODE:
            return study.is_scored
        return bool(study.oracles) and set(curves.only) <= set(study.oracles)

    def options(study: Study) -> dict[str, Any]:
        return {
            "curves": curves,
            "published": published.curves_for(study),
            "papers_counts": published.baseline_counts_for(study),
        }

    return FigureSpec(
        name=f"figure_{number}",
        draw="curves:draw_curves",
        applies=applies,
        options=options,
        shows=curves.shows,
        papers_number=number,
        leads=leads,
    )


def _distances(name: str, only_helpful: bool) -> FigureSpec:
    def options(study: Study) -> dict[str, Any]:
        return {
            "heuristics": grid.distance_heuristics(study),
            "only_helpful": only_helpful,
            "published": published.local_picks_for(study),
        }

    return FigureSpec(
        name=name,
        draw="histograms:draw_distances",
        table="distances",
        applies=lambda study: bool(grid.distance_heuristics(study)),
        options=options,
        papers_number=3,
    )


_RESTRICTED_TITLE = "The bm25 oracle, with and without nearby sentences"
# This figure compares several of the studies that ship with the project, so it applies to no single
# study.
GAINS = FigureSpec(name="gains", draw="corpora:draw_corpora", applies=lambda study: False)

_SPECS = [
    FigureSpec(
        name="figure_parts",
        draw="parts:draw_parts",
        applies=lambda study: study.is_scored and len(study.all_decodings) > 1,
        shows_a_best_method=True,
        leads=True,
    ),
    FigureSpec(
        name="figure_reach",
        draw="reach:draw_reach",
        applies=lambda study: study.is_scored and bool(study.reach),
        leads=True,
    ),
    _curves(1, Curves("f1", PLAIN_MODE, "F1 of the retrieval heuristics"), leads=True),
    _curves(2, Curves("f1", ORACLE_MODE, "F1 of the oracles"), leads=True),
    _distances("figure_3", only_helpful=False),
    _distances("figure_3_helpful", only_helpful=True),
    _curves(4, Curves("f1", ORACLE_MODE, _RESTRICTED_TITLE, only=grid.RESTRICTED_PAIR)),
    FigureSpec(name="figure_5", draw="histograms:draw_lengths", table="lengths", papers_number=5),
    _curves(6, Curves("precision", PLAIN_MODE, "Precision of the retrieval heuristics")),
    _curves(7, Curves("recall", PLAIN_MODE, "Recall of the retrieval heuristics")),
    _curves(8, Curves("precision", ORACLE_MODE, "Precision of the oracles")),
    _curves(9, Curves("recall", ORACLE_MODE, "Recall of the oracles")),
    FigureSpec(
        name="figure_controls",
        draw="controls:draw_controls",
        applies=lambda study: any(control.has_own_cells for control, _ in study.controlled),
    ),
    FigureSpec(
        name="figure_positions",
        draw="positions:draw_positions",
        table="positions",
        section=TARGET_FIRST.section,
        applies=lambda study: bool(study.controls[TARGET_FIRST.name]),
    ),
    FigureSpec(
        name="figure_learning",
        draw="learning:draw_learning",
        table="learning",
        applies=lambda study: study.trains and study.keep_models,
    ),
    FigureSpec(
        name="review",
        draw="review_curve:draw_review_curve",
        table="correction/curve",
        applies=lambda study: study.corpus in REFERENCES,
        optional_table="correction/cleanlab",
        is_of_correction=True,
    ),
    GAINS,
]
FIGURES = {spec.name: spec for spec in _SPECS}


def figures_of(study: Study) -> list[FigureSpec]:
    return [spec for spec in FIGURES.values() if spec.applies(study)]


def figures_in_report(study: Study, tables: Container[str] | None = None) -> list[FigureSpec]:
    """Return the figures that a study's report shows.

    If `tables` is given, a figure is returned only if its table is among `tables`.
    """
    specs = [spec for spec in figures_of(study) if not spec.is_of_correction]
    return [spec for spec in specs if tables is None or spec.table in tables]
