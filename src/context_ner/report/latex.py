"""Writes LaTeX tables that fit in one column of an ACL paper and need no LaTeX package."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from context_ner.corpus.metrics import METRICS
from context_ner.evaluation.bootstrap import Bootstrap
from context_ner.experiments.cells import BASELINE_CELL, PLAIN_MODE, Cell
from context_ner.report.main_table import in_blocks, rows_by_cell

# A tabular has a column for each k (number of context sentences), up to this many columns.
MOST_KS = 6
LETTERS_IN_A_ROW = 12  # a long label may wrap to a new line after this many letters
# Each key is the number of text columns in a table. Its value is the width of each of those
# columns, as a share of the line width.
TEXT_WIDTHS = {1: 0.25, 2: 0.23}
SPECIAL = {
    **{character: f"\\{character}" for character in "_&%$#{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
}
HEADER = (
    "% F1 by k. Gain: the mean over those k, minus no context with the same decoding, and its\n"
    "% 95% interval. \\input this file inside a table environment, or copy one tabular."
)


def as_latex(bootstrap: Bootstrap, table: pd.DataFrame, labels: Mapping[str, str]) -> str:
    """Return the report's main table of F1 scores in LaTeX, with a tabular for each decoding."""
    f1 = {cell: row["f1"] for cell, row in rows_by_cell(table).items()}
    ks = sorted(set(table["k"]) - {0})
    lines = [HEADER]
    for decoding, methods in in_blocks(bootstrap).items():
        for start in range(0, len(ks) or 1, MOST_KS):
            shown = ks[start:][:MOST_KS]
            lines += _tabular(decoding, list(methods.values()), shown, f1, bootstrap, labels)
    return "\n".join(lines)


def _tabular(
    decoding: str,
    methods: Sequence[Mapping[int, Cell]],
    ks: Sequence[int],
    f1: Mapping[Cell, float],
    bootstrap: Bootstrap,
    labels: Mapping[str, str],
) -> Iterator[str]:
    baseline = f1[BASELINE_CELL._replace(decoding=decoding)]
    columns = rf"@{{}}p{{0.27\linewidth}}@{{\extracolsep{{\fill}}}}{'r' * (len(ks) + 1)}@{{}}"
    yield r"{\scriptsize\setlength{\tabcolsep}{0pt}\noindent"
    yield rf"\begin{{tabular*}}{{\linewidth}}{{{columns}}}\hline"
    yield _line(f"{_escape(decoding)} decoding", *(f"$k$={k}" for k in ks), "Gain") + r"\hline"
    yield _line("no context", rf"\multicolumn{{{len(ks) or 1}}}{{c}}{{{baseline:.1f}}}")
    mode = PLAIN_MODE
    for by_k in methods:
        if cells := [by_k[k] for k in ks if k in by_k]:
            if cells[0].mode != mode:
                mode = cells[0].mode
                yield r"\hline" + _line(r"\textit{Oracles}")
            gain = bootstrap.gain(cells)
            reach = rf"{{\pm}}{gain.high - gain.effect:.1f}" if gain.rules_anything_out else ""
            scores = (f"{f1[by_k[k]]:.1f}" if k in by_k else "" for k in ks)
            name = labels.get(cells[0].heuristic, cells[0].heuristic)
            yield _line(_escape(name), *scores, f"${gain.effect:+z.1f}{reach}$")
    yield r"\hline\end{tabular*}\par}\medskip"
    yield ""


def _line(first: str, *entries: str) -> str:
    return " & ".join([rf"\raggedright {first}", *entries]) + r" \tabularnewline"


def types_as_latex(scores: pd.DataFrame, method: str) -> str:
    """Return a LaTeX tabular of the scores of each entity type.

    If the study has several training runs, each score is followed by its standard deviation.
    """

    def entry(row: Mapping[Any, Any], metric: str) -> str:
        spread = rf" \pm {row[f'{metric}_sd']:.1f}" if row["runs"] > 1 else ""
        return f"${row[metric]:.1f}{spread}$"

    overall, *by_type = (
        [_escape(row["type"]), f"{row['gold']:,}", *(entry(row, metric) for metric in METRICS)]
        for row in scores.to_dict("records")
    )
    comment = f"seqeval's scores of {method}: the mean and standard deviation over runs."
    header = ["Type", "Mentions", "Precision", "Recall", "F1"]
    return _simple_tabular(comment, header, 1, by_type, [["All", *overall[1:]]])


def differences_as_latex(rows: pd.DataFrame, comment: str) -> str:
    """Return the rows of the `compare` command as a LaTeX tabular."""
    lines = []
    for row in rows.to_dict("records"):
        reach = row["high"] - row["difference"]
        spread = rf" \pm {reach:.2f}" if reach < 100 else ""
        scores = f"{row['f1_a']:.2f}", f"{row['f1_b']:.2f}", f"${row['difference']:+z.2f}{spread}$"
        lines.append([_escape(row["a"]), _escape(row["b"]), *scores])
    return _simple_tabular(comment, ["A", "B", "F1 of A", "F1 of B", "A $-$ B"], 2, lines)


def _simple_tabular(
    comment: str, header: list[str], text_columns: int, *blocks: list[list[str]]
) -> str:
    text = rf"p{{{TEXT_WIDTHS[text_columns]}\linewidth}}"
    columns = text * text_columns + "r" * (len(header) - text_columns)
    lines = [
        f"% {' '.join(comment.split())}",
        r"{\scriptsize\setlength{\tabcolsep}{0pt}\noindent",
        rf"\begin{{tabular*}}{{\linewidth}}{{@{{\extracolsep{{\fill}}}}{columns}}}\hline",
    ]
    for rows in filter(None, ([header], *blocks)):
        lines += [*(_line(*row) for row in rows), r"\hline"]
    return "\n".join([*lines, r"\end{tabular*}\par}", ""])


def _escape(text: str) -> str:
    """Escape LaTeX's special characters, and mark where a long label may wrap to a new line."""
    parts = re.findall(rf"[^_:. ]{{1,{LETTERS_IN_A_ROW}}}[_:.]? ?|.", " ".join(text.split()))
    return r"\allowbreak{}".join(part.translate(str.maketrans(SPECIAL)) for part in parts)
