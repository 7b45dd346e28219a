"""Write a config.yaml into this folder, for you to edit."""

import argparse
from pathlib import Path

from context_ner.bundle import ROOT
from context_ner.errors import UserError

KEYS_TO_SET = {"evaluate": "`study`, `corpus` and `model`", "train": "the paths of your files"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    studies = ["demo", *sorted(file.stem for file in (ROOT / "studies").glob("*.yaml"))]
    parser.add_argument(
        "study",
        nargs="?",
        default="demo",
        choices=studies,
        help="the study whose settings to start from (default: demo)",
    )


def execute(arguments: argparse.Namespace) -> None:
    source = "config.yaml" if arguments.study == "demo" else f"studies/{arguments.study}.yaml"
    try:
        with Path("config.yaml").open("xb") as file:
            file.write((ROOT / source).read_bytes())
    except FileExistsError as error:
        raise UserError("config.yaml exists already. Move it away first.") from error
    except OSError as error:
        raise UserError(f"Could not write config.yaml in this folder: {error.strerror}.") from error
    command = "review" if arguments.study == "correction" else "run"
    keys = KEYS_TO_SET.get(arguments.study, "`study` and `corpus`")
    print(
        f"Wrote config.yaml. For your own data, set {keys} in it. Then run: context-ner {command}"
    )
