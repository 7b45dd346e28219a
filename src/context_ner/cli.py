"""The `context-ner` command."""

import os
import sys

from context_ner.bundle import ROOT


def main() -> None:
    # Snakemake's arguments pass through untouched, --help among them.
    if sys.argv[1:2] == ["run"]:
        run(sys.argv[2:])
    # Only now, because `run` needs none of their libraries.
    from context_ner.commands import run_command

    run_command()


def run(snakemake_arguments: list[str]) -> None:
    command = [sys.executable, "-P", "-m", "snakemake", "--snakefile", str(ROOT / "Snakefile")]
    if not _may_set_cores(snakemake_arguments):
        command.append("--cores=all")
    # Snakemake takes this process's place, so signals and the exit code are its own.
    os.execv(sys.executable, [*command, *snakemake_arguments])


def _may_set_cores(snakemake_arguments: list[str]) -> bool:
    # A later --cores wins over ours, but ours would win over these.
    options = ("-j", "--jobs", "--profile", "--workflow-profile")
    in_arguments = any(argument.startswith(options) for argument in snakemake_arguments)
    return in_arguments or "SNAKEMAKE_PROFILE" in os.environ
