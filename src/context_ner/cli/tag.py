"""Tag the names in whole books."""

import argparse

from context_ner.tagging.command import CONTEXTS, DEFAULT_CONTEXT, DEFAULT_MODEL, tag


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="plain text or CoNLL, in UTF-8")
    parser.add_argument("--out", required=True, metavar="DIR", help="the folder to write into")
    parser.add_argument(
        "--model",
        default=DEFAULT_MODEL,
        metavar="NAME_OR_FOLDER",
        help="a Hugging Face NER model (default: %(default)s)",
    )
    parser.add_argument(
        "--context",
        default=DEFAULT_CONTEXT,
        metavar="METHOD",
        help=f"{', '.join(CONTEXTS)} or module:function (default: %(default)s)",
    )


def execute(arguments: argparse.Namespace) -> None:
    tag(arguments.files, arguments.out, arguments.model, arguments.context)
