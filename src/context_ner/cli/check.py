"""Check an annotated corpus for errors, and count what it holds."""

import argparse
import json
from pathlib import Path

from context_ner.corpus.checks import rare_types, repeated_documents, untagged_documents
from context_ner.corpus.options import Reading
from context_ner.corpus.reading import describe
from context_ner.correction.inspection import read_checked
from context_ner.errors import UserError, lines_of, warn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "In a study's config, the options for columns, tag names and sentences go under `reading`."
    )
    parser.add_argument("path", type=Path, help="a labelled file, or a folder of them")
    parser.add_argument(
        "--folds",
        type=int,
        default=2,
        help="the number of cross-validation folds to check for (default: 2)",
    )
    parser.add_argument(
        "--join-chapters",
        action="store_true",
        help="read a folder's files as the chapters of one document",
    )
    column = "by its name in the header or its number from 1"
    parser.add_argument("--token-column", metavar="COLUMN", help=f"the tokens' column, {column}")
    parser.add_argument("--tag-column", metavar="COLUMN", help=f"the tags' column, {column}")
    parser.add_argument(
        "--tag-names",
        nargs="+",
        default=[],
        metavar="TAG",
        help="the names of the tags 0, 1, …, for a corpus whose tags are numbers",
    )
    parser.add_argument(
        "--split-sentences", action="store_true", help="split the file's sentences further, by rule"
    )
    parser.add_argument("--json", action="store_true", help="print the counts as one JSON object")


def execute(arguments: argparse.Namespace) -> None:
    folds = arguments.folds
    if folds < 2:
        raise UserError(f"--folds: cross-validation needs at least 2 folds, but {folds} was given.")
    reading = Reading(
        arguments.token_column,
        arguments.tag_column,
        tuple(name for names in arguments.tag_names for name in names.split(",") if name),
        arguments.split_sentences,
    )
    try:
        documents = read_checked(arguments.path, arguments.join_chapters, reading)
    except UserError as error:
        # The exception's message lists only the first few problems, so build a message that lists
        # all of them.
        raise UserError("\n".join(lines_of(error))) from error
    counts = describe(documents)
    if arguments.json:
        print(json.dumps(counts))
    else:
        for name, count in counts.items():
            if isinstance(count, dict):
                by_type = ", ".join(f"{kind} {number}" for kind, number in count.items())
                print(f"{name}: {by_type or 'none'}")
            else:
                print(f"{name}: {count or 'none'}")
    if len(documents) < folds:
        fewer = "fewer folds or " if len(documents) > 1 else ""
        warn(f"{folds} folds need {folds} documents. Use {fewer}a `test_corpus`.")
    warn(*untagged_documents(documents))
    warn(*repeated_documents(documents), *rare_types(documents, min(folds, len(documents)), {}))
