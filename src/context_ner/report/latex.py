"""The main table in LaTeX, as narrow as one column of an ACL paper. It needs no package."""

import re
from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from context_ner.evaluation.bootstrap import Bootstrap
from context_ner.experiments.cells import BASELINE_CELL, PLAIN_MODE, Cell
from context_ner.report.main_table import in_blocks, rows_by_cell

MOST_KS = 6  # in one tabular
LETTERS_IN_A_ROW = 12  # a longer name may break
HEADER = (
    "% F1 by k. Gain: the mean over those k, minus no context with the same decoding, and its\n"
    "% 95% interval. \\input this file inside a table environment, or copy one tabular."
)


def as_latex(bootstrap: Bootstrap, table: pd.DataFrame) -> str:
    """A tabular for each decoding."""
    f1 = {cell: row["f1"] for cell, row in rows_by_cell(table).items()}
    ks = sorted(set(table["k"]) - {0})
    lines = [HEADER]
    for decoding, methods in in_blocks(bootstrap).items():
        for start in range(0, len(ks) or 1, MOST_KS):
            lines += _tabular(decoding, list(methods.values()), ks[start:][:MOST_KS], f1, bootstrap)
    return "\n".join(lines)


def _tabular(
    decoding: str,
    methods: Sequence[Mapping[int, Cell]],
    ks: Sequence[int],
    f1: Mapping[Cell, float],
    bootstrap: Bootstrap,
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
            yield _line(_escape(cells[0].heuristic), *scores, f"${gain.effect:+z.1f}{reach}$")
    yield r"\hline\end{tabular*}\par}\medskip"
    yield ""


def _line(first: str, *entries: str) -> str:
    return " & ".join([rf"\raggedright {first}", *entries]) + r" \tabularnewline"


def _escape(name: str) -> str:
    """A heuristic's name holds no special character but the underscore."""
    parts = re.findall(rf"[^_:.]{{1,{LETTERS_IN_A_ROW}}}[_:.]?|.", name)
    return r"\allowbreak{}".join(parts).replace("_", r"\_")
