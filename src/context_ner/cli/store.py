"""List the stored downloads, models and predictions. With --free, delete the unused ones."""

import argparse
import shutil
from collections import defaultdict
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from context_ner.errors import UserError
from context_ner.files.storage import WEIGHTS
from context_ner.runner.receipts import receipt_of
from context_ner.runner.store import ADOPTED, ADOPTED_NAME, MADE_FOR, STORE


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--free", action="store_true", help="delete what no study uses")


def execute(arguments: argparse.Namespace) -> None:
    if arguments.free and any(Path(".snakemake/locks").glob("*")):
        raise UserError(
            "A run is working in this folder, so nothing was deleted. Wait until it ends. "
            "If it was killed, first run: context-ner run --unlock"
        )
    users, total, unused = _users(), 0, 0
    print(f"{'MB':>9}  {'step':<9}  {'used by':<20}  {'made':<16}  first made for")
    for label, entry in sorted((_label(entry), entry) for entry in STORE.glob("*/[!.]*")):
        studies = sorted({output.parts[1] for output in users[entry] if output.exists()})
        spare: list[Path]
        if studies:
            spare = []
        elif users[entry]:
            # A study made this entry, but the study's output has since been deleted. Only the model
            # weights in the entry may be freed. A model's other files are small, and they are
            # needed to show that its stored predictions are still valid.
            spare = list(entry.rglob(f"*{WEIGHTS}"))
        else:
            spare = [entry]
        made = f"{datetime.fromtimestamp(entry.stat().st_mtime):%Y-%m-%d %H:%M}"
        use = ", ".join(studies) or ("unused" if spare else "(output deleted)")
        size = _size(entry)
        print(f"{size / 1e6:9.1f}  {entry.parent.name:<9}  {use:<20}  {made}  {label}")
        total += size
        unused += sum(map(_size, spare))
        if arguments.free:
            for path in spare:
                if path.is_dir():
                    shutil.rmtree(path)
                else:
                    path.unlink()
    advice = "They are now deleted." if arguments.free else "`--free` deletes them."
    verdict = f"{unused / 1e6:,.1f} MB are unused. {advice}" if unused else "All of it is in use."
    print(f"{STORE} holds {total / 1e6:,.1f} MB. {verdict}")


def _users() -> dict[Path, list[Path]]:
    """Map each entry of the store to the outputs, in any study, that came from that entry.

    The store is the folder results/.store, which caches downloads, models and predictions. An entry
    is a folder in the store that holds one such result.
    """
    users = defaultdict(list)
    for study in STORE.parent.glob("[!.]*"):
        for file in study.rglob(".*.receipt"):
            output = file.with_name(file.stem[1:])
            if (made := receipt_of(output)) and made.entry and ".summaries" not in output.parts:
                users[made.entry].append(output)
        if (study / ADOPTED_NAME).is_file():
            for output, entry in ADOPTED.read(study / ADOPTED_NAME).items():
                if not receipt_of(output):
                    users[entry].append(output)
    return users


def _label(entry: Path) -> str:
    """Return the path of the output for which an entry of the store was first created."""
    with suppress(OSError, UserError):
        return MADE_FOR.read(entry / "made_for.json")
    return "(damaged)"


def _size(path: Path) -> int:
    return sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file())
