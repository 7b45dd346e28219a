"""Update a book's characters in the outputs of `tag`, from an aliases file that you edited."""

import argparse

from context_ner.tagging.command import apply_aliases


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "aliases",
        metavar="STEM.aliases.csv",
        help="the aliases file, in the folder that `tag` wrote",
    )
    parser.add_argument(
        "--overwrite", action="store_true", help="also replace the outputs that you have edited"
    )


def execute(arguments: argparse.Namespace) -> None:
    apply_aliases(arguments.aliases, overwrite=arguments.overwrite)
