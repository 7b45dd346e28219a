"""The `context-ner` command. Each module adds one subcommand."""

import argparse
import logging
import os
import sys
from importlib import import_module
from importlib.metadata import version

from context_ner.cli import run
from context_ner.errors import explain

REVIEW = "Apply your review decisions, and write the next round as a workbook."
COMMANDS = ("predict", "init", "check", "compare", "merge", "store", "tag", "cast")


def main() -> None:
    try:
        # Snakemake's arguments pass through untouched, --help among them.
        if sys.argv[1:2] == ["run"]:
            run.run(sys.argv[2:])
        if sys.argv[1:2] == ["review"] and not {"-h", "--help"} & set(sys.argv):
            run.run(sys.argv[1:])
        arguments = _parser().parse_args()
        logging.basicConfig(format="%(message)s")
        logging.getLogger("context_ner").setLevel(logging.INFO)
        arguments.execute(arguments)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exiting would flush
        sys.exit(141)
    except Exception as error:
        if not (message := explain(error)):
            raise
        sys.exit(f"Error: {message}")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="context-ner", description="Global and local context in named entity recognition."
    )
    parser.add_argument("--version", action="version", version=version("context-ner"))
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("run", help=run.__doc__)
    commands.add_parser("review", help=REVIEW, description=f"{REVIEW} It takes the options of run.")
    # A command does not wait for the libraries of the others.
    for name in [name for name in COMMANDS if name in sys.argv[1:2]] or COMMANDS:
        module = import_module(f"{__name__}.{name}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(execute=module.execute)
    return parser
