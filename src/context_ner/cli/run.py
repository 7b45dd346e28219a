"""Run a study's workflow in this folder. This command takes Snakemake's arguments."""

import argparse
import errno
import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import NoReturn

from platformdirs import user_cache_path

from context_ner.bundle import ROOT, TARGETS
from context_ner.errors import CannotWrite, UserError, writing
from context_ner.study.config_files import check_config_file

SNAKEMAKES_BYTES = 200_000  # the disk space that Snakemake needs for its own log and locks
FULL_OUTPUT = "--full-output"
# With any of these options, the user sees Snakemake's own output and not our progress display.
WITH_SNAKEMAKES_OUTPUT = (
    FULL_OUTPUT,
    "--logger",
    "--verbose",
    "--report",
    "--unlock",
    "--delete",
    "--clean",
    "--touch",
)
SNAKEMAKE = "import sys, snakemake.cli; sys.argv[0] = 'context-ner run'; snakemake.cli.main()"
HELP = f"""{__doc__}

  {TARGETS}
  {FULL_OUTPUT}  shows all of Snakemake's and the jobs' output, in place of the progress display.
"""


def run(arguments: list[str]) -> NoReturn:
    _check_settings(arguments)
    if {"-h", "--help"} & set(arguments):
        print(HELP, flush=True)
    options = {argument.partition("=")[0] for argument in arguments}
    if not {"-h", "--help", "-d", "--directory"} & options:
        _check_room()
    _check_cache_folder()
    command = [sys.executable, "-P", "-c", SNAKEMAKE, "--snakefile", str(ROOT / "Snakefile")]
    if not _may_set_cores(arguments):
        command.append("--cores=all")
    if not any(argument.startswith(WITH_SNAKEMAKES_OUTPUT) for argument in arguments):
        command.append("--logger=context-ner")
    # execv replaces this process with Snakemake. Snakemake therefore receives signals such as
    # Ctrl-C directly, and its exit code becomes the command's exit code.
    os.execv(sys.executable, [*command, *(a for a in arguments if a != FULL_OUTPUT)])


def _check_room() -> None:
    """Raise an error if the disk is full or the working folder is read-only.

    Snakemake would otherwise fail with tracebacks.
    """
    if shutil.disk_usage(".").free < SNAKEMAKES_BYTES:
        raise CannotWrite(Path(".snakemake").absolute(), os.strerror(errno.ENOSPC))
    with writing(Path(".snakemake").absolute()):
        tempfile.TemporaryFile(dir=Path.cwd()).close()


def _check_cache_folder() -> None:
    """Raise an error if Snakemake's cache folder is not writable.

    Snakemake must copy the workflow's files into that folder.
    """
    folder = user_cache_path("snakemake")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise UserError(
            f"Snakemake cannot write its cache, {folder}: {error.strerror}. "
            "Set XDG_CACHE_HOME to a folder that you can write to."
        ) from error


def _check_settings(arguments: list[str]) -> None:
    """Check the values of --configfile and --config.

    The workflow cannot check them itself, because Snakemake reads them before the workflow starts.
    """
    parser = argparse.ArgumentParser("context-ner run", add_help=False, allow_abbrev=False)
    parser.add_argument("--configfile", "--configfiles", type=Path, nargs="*", default=[])
    parser.add_argument("--config", "-C", nargs="*", default=[])
    given = parser.parse_known_args(arguments)[0]
    for file in given.configfile:
        check_config_file(file)
    for key, _, value in (setting.partition("=") for setting in given.config):
        if "." in key:
            section, _, name = key.partition(".")
            raise UserError(f'--config takes no dots. Write "{section}={{{name}: {value}}}".')
    if any(setting.startswith("k=") for setting in given.config):
        raise UserError(
            "Set k in config.yaml or a --configfile: Snakemake's --config takes no one-letter name."
        )


def _may_set_cores(arguments: list[str]) -> bool:
    """Return whether the user gave --jobs or a Snakemake profile, which may set the core count.

    In that case `run` does not add `--cores=all`, which would override the user's setting.
    """
    # There is no need to look for --cores. The user's --cores comes after our `--cores=all` on the
    # command line, and so overrides it.
    options = ("-j", "--jobs", "--profile", "--workflow-profile")
    in_arguments = any(argument.startswith(options) for argument in arguments)
    return in_arguments or "SNAKEMAKE_PROFILE" in os.environ
