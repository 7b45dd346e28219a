"""Sets the style that all figures share, and saves figures to files."""

import json
import logging
import zlib
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any

import matplotlib
import seaborn as sns
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont
from matplotlib.transforms import Bbox

from context_ner.errors import UserError
from context_ner.files.storage import atomic
from context_ner.report.figures.captions import Caption
from context_ner.retrieval.heuristics import heuristic_named

# Each heuristic has a colour and a marker. Local heuristics are drawn with cool colours, dashed
# lines and hollow markers. Global heuristics are drawn with warm colours, solid lines and filled
# markers. The line styles and markers keep the curves distinct in greyscale and for colour-blind
# readers.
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
    "embeddings": ("#8A8A00", "d"),
    "names": ("#7A3DB8", "X"),
    "reranker": ("#111111", "*"),
}
LINE_STYLES = {"baseline": ":", "local": (0, (4, 1.8)), "global": "-", "guided": "-.", "own": "-."}
MUTED = "#595959"
PAPERS_BASELINE: dict[str, Any] = {"color": "#9A9A9A", "linestyle": "-", "linewidth": 1.4}
POOLING: dict[str, Any] = {"color": "#222222", "linewidth": 1.4, "marker": "o", "markersize": 4}
SIZE_INCHES = (6.3, 3.6)  # the text width of an ACL page
FONT_SIZE = 9.6
SMALLER_TEXT = ("xtick.labelsize", "ytick.labelsize", "legend.fontsize")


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


def new_figure(caption: Caption) -> Figure:
    own = _read_style(caption.style) if caption.style else {}
    size = own.get("font.size", FONT_SIZE)
    sns.set_theme(
        context="paper",
        style="whitegrid",
        rc={
            "grid.color": "#E8E8E8",
            "axes.spines.top": False,
            "axes.spines.right": False,
            "legend.frameon": False,
            # This font ships with Matplotlib, so figures look the same on every machine.
            "font.sans-serif": ["DejaVu Sans"],
            "figure.figsize": SIZE_INCHES,
            "figure.titlesize": size * 10.5 / FONT_SIZE,
            "figure.labelsize": size * 7 / FONT_SIZE,
            **dict.fromkeys(["axes.labelsize", "axes.titlesize"], size),
            **dict.fromkeys(SMALLER_TEXT, size * 8.8 / FONT_SIZE),
            "pdf.fonttype": 42,  # TrueType, because publishers refuse the default Type 3 fonts
            "savefig.dpi": 300,
            "svg.hashsalt": "context-ner",  # without a salt, the ids in an SVG are random
            "text.parse_math": False,
            **own,
        },
    )
    try:
        findfont(FontProperties(), fallback_to_default=False)
    except ValueError as error:
        family = ", ".join(matplotlib.rcParams["font.family"])
        raise UserError(
            f"{caption.style}: no font of the family {family} is installed. Install one, or set "
            "another font.family in that file."
        ) from error
    return Figure(layout="constrained")


def _read_style(file: str) -> dict[Any, Any]:
    """Read a Matplotlib style file, and raise an error if it has an invalid line.

    Matplotlib itself would only log a warning about such a line.
    """
    logger, faults = logging.getLogger("matplotlib"), BufferingHandler(capacity=1000)
    logger.addHandler(faults)
    try:
        style = dict(matplotlib.rc_params_from_file(file, use_default_template=False))
    except UnicodeDecodeError as error:
        raise UserError(f"{file}: the text is not UTF-8. Save it as UTF-8.") from error
    finally:
        logger.removeHandler(faults)
    if faults.buffer:
        raise UserError(f"figures.style: {faults.buffer[0].getMessage().strip().splitlines()[0]}")
    return style


def add_titles(figure: Figure, caption: Caption, title: str, shows: str, *notes: str) -> None:
    """Give a figure its title and notes.

    `shows` is the figure's alt text, which describes it for a reader who cannot see it.
    """
    words = {"title": caption.prefix + title, "shows": shows, "notes": " ".join(notes)}
    figure.set_label(json.dumps(words))
    if caption.titles:
        figure.suptitle(f"{caption.prefix}{title}", x=0.01, ha="left", fontweight="bold", wrap=True)
        figure.supxlabel("\n".join(notes), x=0.01, ha="left", color=MUTED, wrap=True)


def save(figure: Figure, png: Path) -> None:
    """Save a figure as PNG, PDF and SVG in the same folder, with no date in the files' metadata.

    The PNG's metadata holds the figure's title, alt text and notes. It also records where the plot
    lies in the image. The HTML report can then crop the image to the plot, and show the title and
    notes as text.
    """
    figure.draw_without_rendering()
    boxes = [box for axes in figure.axes if (box := axes.get_tightbbox())]
    low, high = (edge / figure.bbox.height for edge in Bbox.union(boxes).intervaly)
    words = {**json.loads(str(figure.get_label())), "top": 1 - high, "bottom": 1 - low}
    for suffix, metadata in (
        (".png", {"Description": json.dumps(words)}),
        (".pdf", {"CreationDate": None}),
        (".svg", {"Date": None}),
    ):
        with atomic(png.with_suffix(suffix)) as scratch:
            figure.savefig(scratch, metadata=metadata)
