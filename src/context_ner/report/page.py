"""Writes a study's report as a self-contained HTML page, and its main table as CSV and LaTeX."""

import shlex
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
from context_ner.report.further_findings import further_findings, types_never_predicted
from context_ner.report.latex import as_latex
from context_ner.report.main_table import in_blocks, main_table, rows_by_cell
from context_ner.report.opening import StudyOutcome, opening_answers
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
    *,
    name: str = "",
) -> None:
    """Write the report to `html`, and its main table to `csv` and `latex`.

    The report may show an example command that names the study. That command uses `name` if it is
    given, and otherwise the name in the study's settings.
    """
    study, counts = results.study, results.tables["counts"]
    bootstrap = Bootstrap(with_papers_baseline(counts, published.baseline_counts_for(study)))
    table = main_table(bootstrap, results.tables["metrics"])
    curves = published.curves_for(study)
    theirs = rows_by_cell(read_table(curves).assign(decoding=PLAIN_DECODING.name)) if curves else {}
    findings = find_all(results, bootstrap, theirs)
    featured = breakdowns.featured_cells(bootstrap, study.all_decodings[-1])
    failure = failure_of(counts, is_trained=not study.model)
    choice = choose_method(results)
    featured = list(dict.fromkeys([*featured, choice.cell]))
    folds, runs = counts["fold"].nunique(), 0 if study.model else counts["run"].nunique()
    evidence = StudyOutcome(bootstrap, findings, choice, unit_of(study), folds, runs)
    # If the model's F1 is too low to mean anything, no method can be called the best. The figures
    # that show a best method are then left out.
    if failure:
        figures = [path for path in figures if not FIGURES[path.stem].shows_a_best_method]
    heuristics = in_usual_order({cell.heuristic for cell in bootstrap.cells} - {BASELINE})
    linkable = [*heuristics, *study.all_decodings]
    if study.oracles:
        linkable.append(ORACLE_MODE)
    by_group = {g: breakdowns.f1_by(counts, featured, g) for g in ("type", "seen", "document")}
    highest_in_figures = [best_cell(bootstrap, mode) for mode in GRID_MODES]
    embedded = {path.stem: embed(path) for path in figures}
    page = render(
        TEMPLATE,
        filters={
            "signed": wording.signed,
            "bounds": wording.bounds,
            "label": wording.label,
            "counted": wording.counted,
            "linked": partial(terms.with_links, names=linkable),
            "in_words": terms.setting_in_words,
        },
        study=study,
        answers=[] if failure else opening_answers(evidence),
        further=list(further_findings(evidence, results.tables.get("wordpieces"))),
        unpredicted=list(types_never_predicted(counts, choice.cell)),
        command=_command_for(name or study.study, choice.cell) if study.model else None,
        lists_errors=bool(examples),
        failure=failure,
        notices=results.notices,
        revision=results.revision,
        quoting=QUOTING,
        credit=PUBLIC_CORPORA[study.corpus].credit if study.corpus in PUBLIC_CORPORA else "",
        books=bootstrap.books,
        folds=folds,
        trained_once=runs == 1,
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
        highest=[] if failure else [best_method(bootstrap), *highest_in_figures],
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
    """Test every claim of the report, and return the findings for each family of claims.

    A family is a group of claims that are corrected together for multiple comparisons. `theirs`
    holds the scores that the paper published.
    """
    study, cells = results.study, bootstrap.cells
    # PAPERS_BASELINE_CELL stands for our model that was trained without context. The paper's
    # baseline was trained in the same way, so that cell is compared with the paper's baseline
    # score.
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


def _command_for(study: str, cell: Cell) -> str:
    context = f"{cell.heuristic},k={cell.k}" if cell.k else cell.heuristic
    method = shlex.quote(f"{study},{context},{cell.decoding}")
    return f"context-ner predict new.txt --out entities.jsonl --method {method}"


def _papers_baseline(bootstrap: Bootstrap) -> dict[str, float]:
    """Return, for each decoding, the F1 of our model that was trained without context."""
    cells = (cell for cell in bootstrap.cells if cell.mode == PAPERS_BASELINE_CELL.mode)
    return {cell.decoding: bootstrap.score(cell)[0] for cell in cells}


def _control_scores(controls: pd.DataFrame | None) -> dict[str, dict[int, float]]:
    """Return the mean F1 of each control experiment, by method and number of context sentences.

    Only the scores with plain decoding are used. That decoding gives each word its likeliest tag.
    """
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
    """Count the sentences whose input was truncated, and the sentences in all.

    The table has a row for each method and each number of context sentences.
    """
    if table is None:
        return None
    return table.groupby(["heuristic", "oracle", "k"])[["truncated", "sentences"]].sum()
