"""Join folds and runs that were made apart into one result, with its figures and report."""

import argparse
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("studies", nargs="+", metavar="STUDY", help="a study's name or folder")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="a new folder")


def execute(arguments: argparse.Namespace) -> None:
    from context_ner.report.merging import merge  # seaborn would slow the other commands

    merge(arguments.studies, arguments.out)
