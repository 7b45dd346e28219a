"""Writes the test predictions as CoNLL files, and scores each entity type with seqeval.

Only one method is included, the one that `choose_method` selects. A method consists of a heuristic
that picks context sentences, the number k of those sentences, and a decoding.
"""

from pathlib import Path

import pandas as pd

from context_ner.corpus.documents import DOCUMENTS
from context_ner.evaluation import official
from context_ner.evaluation.choice import choose_method
from context_ner.evaluation.scoring import decode_all
from context_ner.experiments.cells import Cell
from context_ner.files.storage import atomic, write_text
from context_ner.files.tables import read_table, write_table
from context_ner.prediction.tagger import PREDICTIONS
from context_ner.report.latex import types_as_latex
from context_ner.report.wording import full_name
from context_ner.runner.job import run_job
from context_ner.study.config import Study
from context_ner.study.grid import Evaluation
from context_ner.study.results import Results


def main(
    tables: list[Path],
    documents: Path,
    predictions: list[Path],
    evaluations: list[Evaluation],
    study: Study,
    conll: Path,
    csv: Path,
    latex: Path,
) -> None:
    results = Results(study, {path.stem: read_table(path) for path in tables})
    cell, books = choose_method(results).cell, DOCUMENTS.read(documents)
    counts = results.tables["counts"]
    counts = counts[(counts[list(Cell._fields)] == list(cell)).all(axis="columns")]
    scores = []
    with atomic(conll, sealed=False) as scratch:
        scratch.mkdir()
        for path, e in zip(predictions, evaluations, strict=True):
            if e.heuristic != cell.heuristic or cell.k not in e.ks:
                continue
            rows = [row for row in PREDICTIONS.read(path) if row.k == cell.k]
            [decoded] = decode_all(rows, books, [cell.decoding], bool(study.model)).values()
            file = scratch / f"fold{e.fold}_run{e.run}.conll"
            file.write_text(official.as_conll(decoded), encoding="utf-8")
            scores.append(official.score_with_seqeval(file).assign(fold=e.fold, run=e.run))
            own = counts[(counts["fold"] == e.fold) & (counts["run"] == e.run)]
            official.check_against_counts(scores[-1], own, conll / file.name)
    table = official.over_runs(pd.concat(scores, ignore_index=True))
    write_table(csv, table.assign(heuristic=cell.heuristic, k=cell.k, decoding=cell.decoding))
    write_text(latex, types_as_latex(table, full_name(cell, study.labels)))


if __name__ == "__main__":
    run_job(main)
