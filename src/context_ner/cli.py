"""The `context-ner` command."""

import argparse
import json
import os
import sys
from importlib.metadata import version
from pathlib import Path

from context_ner.bundle import ROOT
from context_ner.corpus import describe, read_corpus
from context_ner.errors import UserError
from context_ner.splitting import split_sentences


def main() -> None:
    # Snakemake's arguments pass through untouched, --help among them.
    if sys.argv[1:2] == ["run"]:
        run(sys.argv[2:])
    arguments = _parser().parse_args()
    try:
        if arguments.command == "init":
            init(arguments.study)
        else:
            check(arguments.path, arguments.json)
    except UserError as error:
        sys.exit(f"Error: {error}")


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


def check(path: Path, as_json: bool) -> None:
    counts = describe([split_sentences(document) for document in read_corpus(path)])
    if as_json:
        print(json.dumps(counts))
        return
    for name, count in counts.items():
        if isinstance(count, dict):
            print(f"{name}: {', '.join(f'{kind} {n}' for kind, n in count.items()) or 'none'}")
        else:
            print(f"{name}: {count}")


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
    check_parser = commands.add_parser("check", help="read a corpus and count what it holds")
    check_parser.add_argument("path", type=Path, help="a CoNLL file, or a folder of them")
    check_parser.add_argument("--json", action="store_true", help="print one JSON object")
    return parser
