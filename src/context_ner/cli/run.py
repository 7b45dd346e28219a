"""The `context-ner` command."""

import argparse
import os
import sys
from pathlib import Path

from context_ner.bundle import ROOT
from context_ner.errors import stopping_at_a_user_error
from context_ner.study.config_files import check_config_file


def main() -> None:
    # Snakemake's arguments pass through untouched, --help among them.
    if sys.argv[1:2] == ["run"]:
        run(sys.argv[2:])
    # Only now, because `run` needs none of their libraries.
    from context_ner.cli.commands import run_command

    run_command()


def run(snakemake_arguments: list[str]) -> None:
    _check_config_files(snakemake_arguments)
    command = [sys.executable, "-P", "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile")]
    if not _may_set_cores(snakemake_arguments):
        command.append("--cores=all")
    # Snakemake takes this process's place, so signals and the exit code are its own.
    os.execv(sys.executable, [*command, *snakemake_arguments])


def _check_config_files(snakemake_arguments: list[str]) -> None:
    """Snakemake reads these before the workflow can check them."""
    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--configfile", "--configfiles", type=Path, nargs="*", default=[])
    with stopping_at_a_user_error():
        for file in parser.parse_known_args(snakemake_arguments)[0].configfile:
            check_config_file(file)


def _may_set_cores(snakemake_arguments: list[str]) -> bool:
    # A later --cores wins over ours, but ours would win over these.
    options = ("-j", "--jobs", "--profile", "--workflow-profile")
    in_arguments = any(argument.startswith(options) for argument in snakemake_arguments)
    return in_arguments or "SNAKEMAKE_PROFILE" in os.environ
