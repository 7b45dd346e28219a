"""Puts the report together as one HTML page that needs no other file."""

import base64
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from context_ner.config import BASELINE, Study
from context_ner.heuristics import in_usual_order
from context_ner.pages import render
from context_ner.published import design_of
from context_ner.report import breakdowns, claims
from context_ner.report.bootstrap import BASELINE_CELL, RESAMPLES, Bootstrap, Cell, Interval
from context_ner.report.examples import Examples
from context_ner.report.main_table import by_row
from context_ner.report.verdicts import Published, judge

TEMPLATE = Path(__file__).with_name("report.html.j2")


def render_report(
    study: Study,
    counts: pd.DataFrame,
    bootstrap: Bootstrap,
    table: pd.DataFrame,
    truncation: pd.DataFrame,
    examples: Mapping[Cell, Mapping[str, Examples]],
    figures: Sequence[Path],
    published: Published,
) -> str:
    cells = bootstrap.cells
    featured = breakdowns.featured_cells(bootstrap, study.all_decodings[-1])
    families = {
        "claims": claims.papers_claims(cells, study.k),
        "controls": claims.controls(cells, study.k, bool(study.training.shared_on)),
        "improvements": claims.improvements(cells, study.k),
    }
    return render(
        TEMPLATE,
        filters={"signed": _signed, "bounds": _bounds, "label": breakdowns.label},
        study=study,
        books=bootstrap.books,
        folds=counts["fold"].nunique(),
        resamples=RESAMPLES,
        baseline=bootstrap.score(BASELINE_CELL)[0],
        published_baseline=published[BASELINE_CELL]["f1"] if published else None,
        design=list(design_of(study)),
        findings={name: judge(family, bootstrap, published) for name, family in families.items()},
        heuristics=in_usual_order({cell.heuristic for cell in cells} - {BASELINE}),
        blocks=by_row(table),
        ks=sorted(set(table["k"])),
        control_scores=_control_scores(bootstrap),
        truncation=truncation.groupby(["heuristic", "oracle", "k"])[
            ["truncated", "sentences"]
        ].sum(),
        breakdowns={g: breakdowns.f1_by(counts, featured, g) for g in ("type", "seen", "document")},
        errors=breakdowns.errors(counts, featured),
        examples=examples,
        figures={path.stem: base64.b64encode(path.read_bytes()).decode() for path in figures},
    )


def _control_scores(bootstrap: Bootstrap) -> dict[str, dict[int, float]]:
    names = {
        "plain": "{}",
        "helpful": "oracle {}, helpful only",
        "target_loss": "{}, loss on the target",
    }
    rows: dict[str, dict[int, float]] = {}
    for mode, name in names.items():
        for cell in bootstrap.cells:
            if cell.mode == mode and cell.decoding == "plain":
                rows.setdefault(name.format(cell.heuristic), {})[cell.k] = bootstrap.score(cell)[0]
    return rows


def _signed(value: float, digits: int = 2) -> str:
    return f"{value:+z.{digits}f}".replace("-", "−")


def _bounds(interval: Interval) -> str:
    if interval.high - interval.effect >= 100:  # points, which rules nothing out
        return "too few books"
    return f"{_signed(interval.low)} to {_signed(interval.high)}"
