"""Write a config.yaml to edit."""

import argparse
from pathlib import Path

from context_ner.bundle import ROOT
from context_ner.errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    studies = ["demo", *sorted(file.stem for file in (ROOT / "studies").glob("*.yaml"))]
    parser.add_argument(
        "study", nargs="?", default="demo", choices=studies, help="the study to start from"
    )


def execute(arguments: argparse.Namespace) -> None:
    source = "config.yaml" if arguments.study == "demo" else f"studies/{arguments.study}.yaml"
    try:
        with Path("config.yaml").open("xb") as file:
            file.write((ROOT / source).read_bytes())
    except FileExistsError as error:
        raise UserError("config.yaml exists already. Move it away first.") from error
    except OSError as error:
        raise UserError(f"config.yaml: {error.strerror}.") from error
    command = "review" if arguments.study == "correction" else "run"
    keys = (
        "`study`, `corpus` and `model`" if arguments.study == "evaluate" else "`study` and `corpus`"
    )
    print(
        f"Wrote config.yaml. For your own data, set {keys} in it. Then run: context-ner {command}"
    )
