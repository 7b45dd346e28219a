"""The look that all figures share."""

import zlib
from pathlib import Path
from typing import Any

import matplotlib
import seaborn as sns
from matplotlib.figure import Figure

from context_ner.files.storage import atomic
from context_ner.retrieval.heuristics import heuristic_named

# Local heuristics are cool, dashed and hollow; global ones warm, solid and filled. With the
# markers, that keeps them apart in greyscale and for colour-blind readers.
LOOKS = {
    "none": ("#404040", ""),
    "before": ("#56B4E9", "<"),
    "after": ("#0050A0", ">"),
    "surrounding": ("#009E73", "D"),
    "random": ("#E6A800", "o"),
    "samenoun": ("#CC79A7", "s"),
    "bm25": ("#D54000", "^"),
    "bm25_restricted": ("#6B3410", "v"),
    "passage": ("#007C91", "p"),
    "concordance": ("#B0104A", "h"),
    "names": ("#7A3DB8", "X"),
    "reranker": ("#111111", "*"),
}
LINE_STYLES = {"baseline": ":", "local": (0, (4, 1.8)), "global": "-", "guided": "-.", "own": "-."}
MUTED = "#595959"
PAPERS_BASELINE: dict[str, Any] = {"color": "#9A9A9A", "linestyle": "-", "linewidth": 1.4}
SIZE_INCHES = (6.3, 3.6)  # the text width of an ACL page


def colour_of(heuristic: str) -> str:
    if heuristic in LOOKS:
        return LOOKS[heuristic][0]
    spare = sns.color_palette(
        "winter" if heuristic_named(heuristic).kind == "local" else "flare", 7
    )
    return str(spare.as_hex()[zlib.crc32(heuristic.encode()) % len(spare)])


def line_of(heuristic: str) -> dict[str, Any]:
    kind, colour = heuristic_named(heuristic).kind, colour_of(heuristic)
    return {
        "color": colour,
        "linestyle": LINE_STYLES[kind],
        "linewidth": 1.4,
        "marker": LOOKS[heuristic][1] if heuristic in LOOKS else "P",
        "markersize": 5,
        "markerfacecolor": "white" if kind == "local" else colour,
        "markeredgecolor": colour,
        "markeredgewidth": 1.0,
    }


def new_figure() -> Figure:
    sns.set_theme(
        context="paper",
        style="whitegrid",
        rc={
            "grid.color": "#E8E8E8",
            "axes.spines.top": False,
            "axes.spines.right": False,
            "legend.frameon": False,
            "font.sans-serif": ["DejaVu Sans"],  # ships with matplotlib, so the same everywhere
        },
    )
    # Publishers refuse the Type 3 fonts that matplotlib embeds by default.
    matplotlib.rcParams.update({"pdf.fonttype": 42, "text.parse_math": False})
    return Figure(figsize=SIZE_INCHES, layout="constrained")


def add_titles(figure: Figure, title: str, *notes: str) -> None:
    figure.suptitle(title, x=0.01, ha="left", fontsize=10.5, fontweight="bold")
    figure.supxlabel("\n".join(notes), x=0.01, ha="left", fontsize=7, color=MUTED)


def save(figure: Figure, png: Path, pdf: Path) -> None:
    with atomic(png) as scratch:
        figure.savefig(scratch, dpi=300)
    with atomic(pdf) as scratch:
        figure.savefig(scratch, metadata={"CreationDate": None})
