"""The main table: each cell's scores, and its gain over the baseline."""

import pandas as pd

from context_ner.config import BASELINE, DECODINGS
from context_ner.heuristics import in_usual_order
from context_ner.report.bootstrap import BASELINE_CELL, Bootstrap
from context_ner.tables import METRICS


def main_table(bootstrap: Bootstrap) -> pd.DataFrame:
    order = in_usual_order(cell.heuristic for cell in bootstrap.cells)
    cells = [c for c in bootstrap.cells if c.k or c.heuristic == BASELINE]
    cells = [cell for cell in cells if cell.mode in ("plain", "oracle")]
    cells.sort(
        key=lambda c: (
            DECODINGS.index(c.decoding),
            c.mode != "plain",
            order.index(c.heuristic),
            c.k,
        )
    )
    baseline = bootstrap.score(BASELINE_CELL)
    rows = []
    for cell in cells:
        gain = bootstrap.interval(bootstrap.score(cell) - baseline)
        scores = [bootstrap.score(cell, metric)[0] for metric in METRICS]
        key = cell.heuristic, cell.mode == "oracle", cell.k, cell.decoding
        rows.append((*key, *scores, gain.effect, gain.low, gain.high))
    columns = ["heuristic", "oracle", "k", "decoding", *METRICS, "gain", "gain_low", "gain_high"]
    return pd.DataFrame(rows, columns=columns)


def by_row(table: pd.DataFrame) -> dict[str, dict[str, dict[int, "pd.Series[float]"]]]:
    """As it is laid out: a block for each decoding, a row for each method, a column for each k."""
    blocks: dict[str, dict[str, dict[int, pd.Series[float]]]] = {}
    for _, row in table.iterrows():
        method = f"oracle {row['heuristic']}" if row["oracle"] else row["heuristic"]
        blocks.setdefault(row["decoding"], {}).setdefault(method, {})[row["k"]] = row
    return blocks


def as_latex(table: pd.DataFrame) -> str:
    """A tabular for each decoding, so that each fits a page. They need no package."""
    ks = sorted(set(table["k"]))
    lines = ["% F1, and under it the gain over no context with plain decoding (95% interval)."]
    for decoding, methods in by_row(table).items():
        header = [f"{_escape(decoding)} decoding", *(f"$k={k}$" for k in ks)]
        lines += [rf"\begin{{tabular}}{{l{'c' * len(ks)}}}", r"\hline", _line(header), r"\hline"]
        for method, cells in methods.items():
            entries = [_entry(cells[k]) if k in cells else "" for k in ks]
            lines.append(_line([_escape(method), *entries]))
        lines += [r"\hline", r"\end{tabular}", r"\par\medskip", ""]
    return "\n".join(lines)


def _entry(row: "pd.Series[float]") -> str:
    gain, reach = row["gain"], row["gain_high"] - row["gain"]
    if not (gain or reach):
        return f"{row['f1']:.1f}"
    interval = rf"{{\pm}}{reach:.1f}" if reach < float("inf") else ""
    stacked = rf"{row['f1']:.1f}\\[-4pt]\tiny ${gain:+z.1f}{interval}$"
    return r"\begin{tabular}[t]{@{}c@{}}" + stacked + r"\end{tabular}"


def _line(entries: list[str]) -> str:
    return " & ".join(entries) + r" \\"


def _escape(name: str) -> str:
    return name.replace("_", r"\_")  # a heuristic's name holds no other special character
