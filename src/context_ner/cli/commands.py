"""The commands other than `run`, and their arguments."""

import argparse
import logging
import sys
from importlib.metadata import version
from pathlib import Path

from context_ner.bundle import ROOT
from context_ner.cli.check import check
from context_ner.errors import UserError
from context_ner.tagging.command import CONTEXTS, DEFAULT_CONTEXT, DEFAULT_MODEL, tag


def run_command() -> None:
    arguments = _parser().parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("context_ner").setLevel(logging.INFO)
    try:
        if arguments.command == "init":
            init(arguments.study)
        elif arguments.command == "check":
            check(arguments.path, arguments.folds, arguments.join_chapters, arguments.json)
        elif arguments.command == "compare":
            from context_ner.report.comparison import compare

            print(compare(arguments.A, arguments.B, arguments.folds))
        elif arguments.command == "merge":
            from context_ner.report.merging import merge

            merge(arguments.studies, arguments.out)
        else:
            tag(arguments.files, arguments.out, arguments.model, arguments.context)
    except UserError as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit(130)


def init(study: str) -> None:
    source = ROOT / "config.yaml" if study == "demo" else ROOT / "studies" / f"{study}.yaml"
    try:
        with Path("config.yaml").open("xb") as file:
            file.write(source.read_bytes())
    except FileExistsError as error:
        raise UserError("config.yaml exists already. Move it away first.") from error
    except OSError as error:
        raise UserError(f"config.yaml: {error.strerror}.") from error
    print("Wrote config.yaml. Edit it, then run: context-ner run")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="context-ner", description="Global and local context in named entity recognition."
    )
    parser.add_argument("--version", action="version", version=version("context-ner"))
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("run", help="run the workflow in this folder; takes Snakemake's arguments")
    init_parser = commands.add_parser("init", help="write a config.yaml to edit")
    studies = ["demo", *sorted(file.stem for file in (ROOT / "studies").glob("*.yaml"))]
    init_parser.add_argument(
        "study", nargs="?", default="demo", choices=studies, help="the study to start from"
    )
    _add_check(commands.add_parser("check", help="find a corpus's faults, and count what it holds"))
    _add_tag(commands.add_parser("tag", help="tag the names in whole books"))
    _add_compare(commands.add_parser("compare", help="compare two studies, or two methods of one"))
    _add_merge(commands.add_parser("merge", help="join folds that ran apart into one result"))
    return parser


def _add_compare(parser: argparse.ArgumentParser) -> None:
    parser.description = "Prints A − B in F1, with its interval over the test books and a verdict."
    parser.epilog = "Example: context-ner compare mine,mine:opening mine,bm25"
    parser.add_argument(
        "A",
        help="a study's name or folder, or reference/NAME; then, after commas, any of a "
        "heuristic, `oracle`, k=N and a decoding",
    )
    parser.add_argument("B", help="the same. A heuristic, k or decoding that it leaves out is A's")
    parser.add_argument("--folds", type=int, nargs="+", default=[], help="only these folds")


def _add_merge(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("studies", nargs="+", metavar="STUDY", help="a study's name or folder")
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="a new folder")


def _add_check(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("path", type=Path, help="a CoNLL file, or a folder of them")
    parser.add_argument("--folds", type=int, default=5, help="the study's folds (default: 5)")
    parser.add_argument("--join-chapters", action="store_true", help="a folder is one document")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def _add_tag(parser: argparse.ArgumentParser) -> None:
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
