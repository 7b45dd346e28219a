"""Compare two studies, or two methods of one: A minus B in F1, with its interval and verdict."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Example: context-ner compare mine,mine:opening mine,bm25"
    parser.add_argument(
        "A",
        help="a study's name or folder, or reference/NAME; then, after commas, any of a "
        "heuristic, k=N, a decoding, run=N, and `oracle`, a control or reach=N",
    )
    parser.add_argument("B", help="the same. A heuristic, k or decoding that it leaves out is A's")
    parser.add_argument("--folds", type=int, nargs="+", default=[], help="only these folds")
    parser.add_argument(
        "--out", type=Path, nargs="+", default=[], metavar="FILE", help="also write a .csv or .tex"
    )


def execute(arguments: argparse.Namespace) -> None:
    from context_ner.report.comparison import compare  # pandas would slow the other commands

    print(compare(arguments.A, arguments.B, arguments.folds, arguments.out))
