"""Compare two studies or methods: print A minus B in F1, with its interval and a verdict."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Example: context-ner compare mine,mine:opening mine,bm25"
    parser.add_argument(
        "A",
        help="a study's name or folder, or reference/NAME for a study that ships with context-ner. "
        "To choose one of its methods, add any of these after commas: a heuristic, k=N, a "
        "decoding, run=N, and one of `oracle`, a control or reach=N",
    )
    parser.add_argument(
        "B",
        help="the study or method to compare with, written like A. If B names no heuristic, k or "
        "decoding, it takes that of A",
    )
    parser.add_argument(
        "--folds", type=int, nargs="+", default=[], help="compare on these folds only"
    )
    parser.add_argument(
        "--out",
        type=Path,
        nargs="+",
        default=[],
        metavar="FILE",
        help="also write the comparison to these .csv or .tex files",
    )


def execute(arguments: argparse.Namespace) -> None:
    # The import is here because it loads pandas, which would slow the other commands.
    from context_ner.report.comparison import compare

    print(compare(arguments.A, arguments.B, arguments.folds, arguments.out))
