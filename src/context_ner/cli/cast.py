"""Apply an edited aliases file to the outputs of `tag`."""

import argparse

from context_ner.tagging.command import apply_aliases


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("aliases", metavar="STEM.aliases.csv", help="in the folder that tag wrote")
    parser.add_argument(
        "--overwrite", action="store_true", help="also replace outputs that were edited since"
    )


def execute(arguments: argparse.Namespace) -> None:
    apply_aliases(arguments.aliases, overwrite=arguments.overwrite)
