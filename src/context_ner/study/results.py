"""Finds and reads the settings and the result tables of a finished study.

These files contain no text from the corpus.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import yaml

from context_ner.bundle import REFERENCE
from context_ner.errors import UserError
from context_ner.files.storage import Format
from context_ner.files.tables import read_table
from context_ner.model.positions import MAX_WORDPIECES
from context_ner.model.sources import name_and_revision
from context_ner.study import published
from context_ner.study.config import Study, parse_config

SETTINGS = "provenance/config.yaml"
NOTICES_FILE = "provenance/notices.json"
NOTICES = Format("notices", 1, list[str])
# ENCODER and REVISION are keys in provenance/versions.yaml. The rest of that file lists the
# versions of packages and of any heuristics that the user wrote.
ENCODER = "the encoder"
REVISION = "the model's revision"  # only a model from the Hugging Face Hub has a revision
DEV_METRICS = "dev_metrics"
TABLES = (
    "metrics",
    "controls",
    "counts",
    "truncation",
    "distances",
    "lengths",
    "wordpieces",
    "positions",
    "learning",
    DEV_METRICS,
)


@dataclass(frozen=True)
class Results:
    study: Study
    # The study's tables, by their names in TABLES. `metrics` and `counts` are always present.
    tables: Mapping[str, pd.DataFrame]
    notices: Sequence[str] = ()  # warnings about the corpus's tags and the study's settings
    revision: str = ""  # the Hugging Face revision of the model that the study trained or tested


def find_results(name: str) -> Path:
    """Return the folder of a study's results.

    `name` is the folder's path or the study's name. It can also be `reference/NAME`, for results
    that come with context-ner.
    """
    path = Path(name).expanduser()
    shipped = [REFERENCE / path.name] if path.parent.name == REFERENCE.name else []
    for folder in (path, Path("results", name), *shipped):
        if (folder / "counts.csv").is_file():
            return folder
    names = ", ".join(sorted(f"reference/{f.parent.name}" for f in REFERENCE.glob("*/counts.csv")))
    raise UserError(
        f"{name}: there is no counts.csv in {path} or in {Path('results', name)}. "
        f"Name a study that has run, or one of {names}."
    )


def read_results(folder: Path) -> Results:
    if lacking := [name for name in (SETTINGS, "metrics.csv") if not (folder / name).is_file()]:
        raise UserError(f"{folder} has no {lacking[0]}. Run that study to its end first.")
    files = {name: folder / f"{name}.csv" for name in TABLES}
    tables = {name: read_table(file) for name, file in files.items() if file.is_file()}
    notices_file = folder / NOTICES_FILE
    notices = NOTICES.read(notices_file) if notices_file.is_file() else []
    return Results(read_settings(folder), tables, notices, read_revision(folder))


def read_revision(folder: Path) -> str:
    """Return the Hugging Face revision of the study's model, or "" if none is recorded."""
    for file in sorted(folder.glob("provenance/versions*.yaml")):
        if revision := yaml.safe_load(file.read_bytes()).get(REVISION):
            return str(revision)
    return name_and_revision(read_settings(folder).network)[1] or ""


def read_settings(folder: Path) -> Study:
    """Read the settings that a finished study saved.

    The study may have been run with an older release of context-ner. A setting that did not exist
    in that release gets its default value.
    """
    file = folder / SETTINGS
    try:
        # The releases that had no `max_wordpieces` always used the largest value.
        settings = {"max_wordpieces": MAX_WORDPIECES, **yaml.safe_load(file.read_bytes())}
        # The file may name a control (an extra experiment) that this copy of the code does not
        # have. Dropping the controls that were turned off keeps such a name from being an error.
        controls = {name: on for name, on in dict(settings.get("controls", {})).items() if on}
        return parse_config(settings | {"controls": controls})
    except (UserError, yaml.YAMLError, TypeError, ValueError) as error:
        raise UserError(f"{file}: {error}") from error


def sources_of(folder: Path) -> list[Path]:
    """Return the files that a finished study's figures and report are made from."""
    study, tables = read_settings(folder), set(folder.rglob("*.csv")) - {folder / "table.csv"}
    theirs = published.curves_for(study), published.baseline_counts_for(study)
    return [*sorted(tables), folder / SETTINGS, *filter(None, theirs)]
