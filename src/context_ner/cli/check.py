"""Find a corpus's errors, and count what it holds."""

import argparse
import json
from pathlib import Path

from context_ner.corpus.checks import rare_types, repeated_documents, untagged_documents
from context_ner.corpus.options import Reading
from context_ner.corpus.reading import describe
from context_ner.correction.inspection import read_checked
from context_ner.errors import UserError, lines_of, warn


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "A study takes these options under `reading` in its config."
    parser.add_argument("path", type=Path, help="a CoNLL or JSONL file, or a folder of them")
    parser.add_argument("--folds", type=int, default=2, help="the study's folds (default: 2)")
    parser.add_argument("--join-chapters", action="store_true", help="a folder is one document")
    column = "its name in the header, or its number from 1"
    parser.add_argument("--token-column", metavar="COLUMN", help=column)
    parser.add_argument("--tag-column", metavar="COLUMN", help=column)
    parser.add_argument(
        "--tag-names", nargs="+", default=[], metavar="TAG", help="what the tags 0, 1, … stand for"
    )
    parser.add_argument(
        "--split-sentences", action="store_true", help="split the file's sentences further, by rule"
    )
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def execute(arguments: argparse.Namespace) -> None:
    if (folds := arguments.folds) < 2:
        raise UserError("--folds: a study has at least 2.")
    reading = Reading(
        arguments.token_column,
        arguments.tag_column,
        tuple(name for names in arguments.tag_names for name in names.split(",") if name),
        arguments.split_sentences,
    )
    try:
        documents = read_checked(arguments.path, arguments.join_chapters, reading)
    except UserError as error:
        raise UserError("\n".join(lines_of(error))) from error  # all, and not only the first few
    counts = describe(documents)
    if arguments.json:
        print(json.dumps(counts))
    else:
        for name, count in counts.items():
            by_type = isinstance(count, dict) and ", ".join(f"{t} {n}" for t, n in count.items())
            print(f"{name}: {by_type or count or 'none'}")
    if len(documents) < folds:
        fewer = "fewer folds or " * (len(documents) > 1)
        warn(f"{folds} folds need {folds} documents. Use {fewer}a `test_corpus`.")
    warn(*untagged_documents(documents))
    warn(*repeated_documents(documents), *rare_types(documents, min(folds, len(documents)), {}))
