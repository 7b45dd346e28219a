"""Lists every figure. To add one, write a function that draws it, and enter it in `_SPECS`.

This module imports no plotting library, because the workflow reads it to plan its jobs.
"""

from collections.abc import Callable, Container
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from context_ner.corpus.sources import REFERENCES
from context_ner.experiments.cells import ORACLE_MODE, PLAIN_MODE
from context_ner.experiments.target_first import TARGET_FIRST
from context_ner.report.figures.captions import caption_for
from context_ner.retrieval.heuristics import BASELINE, LOCAL_DISTANCE
from context_ner.study import grid, published
from context_ner.study.config import Study


@dataclass(frozen=True, kw_only=True)
class FigureSpec:
    """Describes one figure: how it is drawn, from which table, and for which studies."""

    # The stem of its files in figures/.
    name: str
    # `module:function` in this package. The function gets the table, a `caption` and the options,
    # and returns a Matplotlib figure.
    draw: str
    # The table of the study that it is drawn from, without ".csv".
    table: str = "counts"
    # Whether a study has the data for it.
    applies: Callable[[Study], bool] = lambda study: study.is_scored
    # Further keyword arguments for `draw`. A `Path` among them becomes an input of the job.
    options: Callable[[Study], dict[str, Any]] = lambda study: {}
    # Picks the counts that it needs by heuristic and mode, so that it waits for no other job.
    shows: Callable[[str, str], bool] | None = None
    # A table whose rows are added if the study's folder has it.
    optional_table: str | None = None
    papers_number: int | None = None  # the number of the paper's figure that it reproduces
    leads: bool = False  # whether the report shows it at once, and does not fold it away
    section: str = ""  # the table of claims beside which the report shows it, if any
    shows_a_best_method: bool = False  # the report then leaves it out if the model failed
    is_of_correction: bool = False  # a figure about correcting the corpus is left out of the report

    def arguments(self, study: Study) -> dict[str, Any]:
        """Return all that `draw` gets besides the table."""
        model = study.correction.ner_model if self.is_of_correction else study.network
        return {"caption": caption_for(study, model), **self.options(study)}

    def tables_in(self, folder: Path) -> list[Path]:
        tables = [folder / f"{self.table}.csv"]
        if self.optional_table and (other := folder / f"{self.optional_table}.csv").exists():
            tables.append(other)
        return tables


@dataclass(frozen=True)
class Curves:
    """The content of a figure that plots a score against k."""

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


_RESTRICTED_TITLE = f"Oracle bm25, with and without the nearest {LOCAL_DISTANCE}"
# This figure compares the studies that ship with the project, and belongs to none of them.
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
    """Return a report's figures. With `tables`, those that need any other table are left out."""
    specs = [spec for spec in figures_of(study) if not spec.is_of_correction]
    return [spec for spec in specs if tables is None or spec.table in tables]
