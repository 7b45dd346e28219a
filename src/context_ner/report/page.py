"""Writes the report, as one HTML page that needs no other file, and its main table."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from context_ner.corpus.public import PUBLIC_CORPORA
from context_ner.evaluation.baselines import with_papers_baseline
from context_ner.evaluation.bootstrap import RESAMPLES, Bootstrap
from context_ner.evaluation.choice import choose_method
from context_ner.evaluation.learning import failure_of
from context_ner.evaluation.selection import best_cell, best_method
from context_ner.experiments import EXPERIMENTS
from context_ner.experiments.cells import (
    BASELINE_CELL,
    GRID_MODES,
    ORACLE_MODE,
    PAPERS_BASELINE_CELL,
    Cell,
)
from context_ner.experiments.reach import reach_of, within_reach
from context_ner.files.html import render
from context_ner.files.storage import write_text
from context_ner.files.tables import read_table, write_table
from context_ner.prediction.decoding import DECODINGS, PLAIN_DECODING
from context_ner.report import breakdowns, claims, questions, terms, wording
from context_ner.report.examples import QUOTING, Examples
from context_ner.report.figures.captions import unit_of
from context_ner.report.figures.catalogue import FIGURES
from context_ner.report.figures.embedding import embed
from context_ner.report.latex import as_latex
from context_ner.report.main_table import in_blocks, main_table, rows_by_cell
from context_ner.report.recommendation import recommend
from context_ner.report.summary import summarise, types_never_predicted
from context_ner.report.verdicts import Finding, Published, judge
from context_ner.retrieval.heuristics import BASELINE, in_usual_order
from context_ner.study import published
from context_ner.study.results import Results

TEMPLATE = Path(__file__).with_name("report.html.j2")


def write_report(
    results: Results,
    figures: Sequence[Path],
    examples: Mapping[Cell, Mapping[str, Examples]],
    html: Path,
    csv: Path,
    latex: Path,
) -> None:
    study, counts = results.study, results.tables["counts"]
    bootstrap = Bootstrap(with_papers_baseline(counts, published.baseline_counts_for(study)))
    table = main_table(bootstrap, results.tables["metrics"])
    curves = published.curves_for(study)
    theirs = rows_by_cell(read_table(curves).assign(decoding=PLAIN_DECODING.name)) if curves else {}
    findings = find_all(results, bootstrap, theirs)
    featured = breakdowns.featured_cells(bootstrap, study.all_decodings[-1])
    failure = failure_of(counts, is_trained=not study.model)
    advice = (
        recommend(bootstrap, results.tables["wordpieces"], study.study) if study.model else None
    )
    choice = choose_method(results)
    featured = list(dict.fromkeys([*featured, choice.cell]))
    answers = list(advice.answers if advice else summarise(bootstrap, findings, choice))
    answers[1:1] = types_never_predicted(counts, choice.cell)
    heuristics = in_usual_order({cell.heuristic for cell in bootstrap.cells} - {BASELINE})
    linkable = [*heuristics, *study.all_decodings]
    if study.oracles:
        linkable.append(ORACLE_MODE)
    by_group = {g: breakdowns.f1_by(counts, featured, g) for g in ("type", "seen", "document")}
    embedded = {path.stem: embed(path) for path in figures}
    page = render(
        TEMPLATE,
        filters={
            "signed": wording.signed,
            "bounds": wording.bounds,
            "label": wording.label,
            "linked": partial(terms.with_links, names=linkable),
            "in_words": terms.setting_in_words,
        },
        study=study,
        answers=[] if failure else answers,
        command=advice and advice.command,
        failure=failure,
        notices=results.notices,
        revision=results.revision,
        quoting=QUOTING,
        credit=PUBLIC_CORPORA[study.corpus].credit if study.corpus in PUBLIC_CORPORA else "",
        books=bootstrap.books,
        folds=counts["fold"].nunique(),
        trained_once=not study.model and counts["run"].nunique() == 1,
        resamples=RESAMPLES,
        baseline=rows_by_cell(table)[BASELINE_CELL]["f1"],
        papers_baseline=_papers_baseline(bootstrap),
        published_baseline=theirs[BASELINE_CELL]["f1"] if theirs else None,
        design=list(published.design_of(study)),
        findings=findings,
        contexts={name: terms.CONTEXTS.get(name, terms.OWN_CONTEXT) for name in heuristics},
        decodings={name: DECODINGS[name].description for name in study.all_decodings},
        controls=[control for control, _ in study.controlled],
        setting_names=terms.SETTINGS,
        unit=unit_of(study),
        highest=[best_method(bootstrap), *(best_cell(bootstrap, m) for m in GRID_MODES)],
        blocks=in_blocks(bootstrap),
        scores=rows_by_cell(table),
        ks=sorted(set(table["k"])),
        control_scores=_control_scores(results.tables.get("controls")),
        truncation=_truncation(results.tables.get("truncation")),
        breakdowns=by_group | {"document": breakdowns.hardest_first(by_group["document"])},
        errors=breakdowns.errors(counts, featured),
        examples={cell: kinds for cell, kinds in examples.items() if kinds},
        figures=embedded,
        first_figures=[name for name in FIGURES if name in embedded and FIGURES[name].leads],
        catalogue=FIGURES,
    )
    write_text(html, page)
    write_table(csv, table)
    write_text(latex, as_latex(bootstrap, table, study.labels))


def find_all(results: Results, bootstrap: Bootstrap, theirs: Published) -> dict[str, list[Finding]]:
    study, cells = results.study, bootstrap.cells
    # The published baseline was trained without context, as our run of the paper's was.
    with_baseline = {**theirs, PAPERS_BASELINE_CELL: theirs[BASELINE_CELL]} if theirs else {}
    families = {
        "claims": (claims.papers_claims(cells, study.k), theirs),
        "papers_baseline": (claims.against_papers_baseline(cells, study.k), with_baseline),
        "controls": (
            claims.controls(cells, study.k, bool(study.training.shared_on or study.model)),
            theirs,
        ),
        "questions": (questions.open_questions(cells, study.k), theirs),
        "improvements": (claims.improvements(cells, study.k), theirs),
    }
    return {name: judge(family, bootstrap, known) for name, (family, known) in families.items()}


def _papers_baseline(bootstrap: Bootstrap) -> dict[str, float]:
    """Its F1 by decoding."""
    cells = (cell for cell in bootstrap.cells if cell.mode == PAPERS_BASELINE_CELL.mode)
    return {cell.decoding: bootstrap.score(cell)[0] for cell in cells}


def _control_scores(controls: pd.DataFrame | None) -> dict[str, dict[int, float]]:
    rows: dict[str, dict[int, float]] = {}
    if controls is None:
        return rows
    limits = sorted(set(filter(None, map(reach_of, controls["mode"]))))
    undecoded = controls[controls["decoding"] == PLAIN_DECODING.name]
    for experiment in (*EXPERIMENTS.values(), *map(within_reach, limits)):
        own = undecoded[undecoded["mode"] == experiment.name]
        for row in own.groupby(["heuristic", "k"])["f1"].mean().reset_index().to_dict("records"):
            rows.setdefault(experiment.method_name(row["heuristic"]), {})[row["k"]] = row["f1"]
    return rows


def _truncation(table: pd.DataFrame | None) -> pd.DataFrame | None:
    if table is None:
        return None
    return table.groupby(["heuristic", "oracle", "k"])[["truncated", "sentences"]].sum()
