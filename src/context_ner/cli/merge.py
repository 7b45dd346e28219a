"""Merge studies that ran different folds or runs into one result, with figures and a report."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("studies", nargs="+", metavar="STUDY", help="a study's name or folder")
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="a new folder for the merged result"
    )


def execute(arguments: argparse.Namespace) -> None:
    # The import is here because it loads seaborn, which would slow the other commands.
    from context_ner.report.merging import merge

    merge(arguments.studies, arguments.out)
