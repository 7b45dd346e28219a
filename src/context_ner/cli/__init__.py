"""The `context-ner` command.

Each module in COMMANDS adds one subcommand, and its docstring is that subcommand's help text.
"""

import argparse
import logging
import os
import sys
from importlib import import_module
from importlib.metadata import version

from context_ner.cli import run
from context_ner.errors import explain

REVIEW = "Apply your decisions on a corpus's tags, and write the next questions as a workbook."
COMMANDS = ("predict", "init", "check", "compare", "merge", "store", "tag", "cast")


def main() -> None:
    try:
        # `run` and `review` bypass argparse, so that their arguments reach Snakemake untouched.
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
    except BrokenPipeError:
        # The program that reads our output, such as `head`, has stopped reading.
        # Python flushes stdout as it exits, which would fail again on the closed pipe.
        devnull = os.open(os.devnull, os.O_WRONLY)
        os.dup2(devnull, sys.stdout.fileno())
        sys.exit(141)
    except Exception as error:
        if not (message := explain(error)):
            raise
        sys.exit(f"Error: {message}")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="context-ner",
        description="Study how global and local context affect named entity recognition.",
    )
    parser.add_argument("--version", action="version", version=version("context-ner"))
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("run", help=run.__doc__)
    description = f"{REVIEW} This command takes the same options as `context-ner run`."
    commands.add_parser("review", help=REVIEW, description=description)
    # Import only the module of the command that the user typed, because the other commands import
    # libraries that are slow to load.
    asked = [name for name in COMMANDS if name in sys.argv[1:2]]
    for name in asked or COMMANDS:
        module = import_module(f"{__name__}.{name}")
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.set_defaults(execute=module.execute)
    return parser
