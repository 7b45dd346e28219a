"""Implements `context-ner merge`, which combines studies that ran different folds or seeds.

A run is one repetition of a study's training and testing, with its own random seed.
"""

import logging
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from context_ner.errors import UserError
from context_ner.evaluation.counting import GROUP
from context_ner.files.storage import atomic, write_text
from context_ner.files.tables import CELL, write_table
from context_ner.report.figures.catalogue import figures_in_report
from context_ner.report.figures.drawing import draw_stored
from context_ner.report.figures.style import save
from context_ner.report.page import write_report
from context_ner.retrieval.plugins import PLUGIN_PATTERN
from context_ner.study.config import Study
from context_ner.study.results import (
    ENCODER,
    NOTICES,
    NOTICES_FILE,
    SETTINGS,
    Results,
    find_results,
    read_results,
)

log = logging.getLogger(__name__)

# These settings may differ between the merged studies, because they change no prediction.
MAY_DIFFER = {"study", "only_folds", "runs", "only_runs", "keep_models", "mirror", "figures"}
MAY_DIFFER |= {"labels"}
# The settings for correcting the corpus may differ too, if the corrected corpora are identical.
MAY_DIFFER |= {"correction"}
CHECKSUMS = "provenance/checksums.sha256"
CORPUS = "downloads/corpus/", "split/documents.json"
# The studies need not all have the table of learning curves. A study lacks that table if it kept no
# models, or if it was run with an earlier release.
OPTIONAL_TABLE = "learning"
MODELS = "provenance/models.csv"


def merge(names: Sequence[str], out: Path) -> None:
    folders = list(map(find_results, names))
    if out.exists():
        raise UserError(f"--out: {out} exists already. Move it away, or choose another folder.")
    parts = list(map(read_results, folders))
    for folder, part in zip(folders[1:], parts[1:], strict=True):
        _check_same_design(folders[0], parts[0], folder, part)
    _check_each_run_is_there_once(folders, parts)
    _check_same_retrievers(folders)
    merged = _join(parts)
    with atomic(out, sealed=False) as scratch:
        for name, table in merged.tables.items():
            write_table(scratch / f"{name}.csv", table)
        _write_provenance(merged, folders, parts, scratch)
        figures = []
        for spec in figures_in_report(merged.study, merged.tables):
            log.info(f"drawing {spec.name}")
            figures.append(scratch / "figures" / f"{spec.name}.png")
            save(draw_stored(spec, scratch), figures[-1])
        outputs = (scratch / name for name in ("report.html", "table.csv", "table.tex"))
        write_report(merged, figures, {}, *outputs)
    folds = ", ".join(map(str, merged.study.folds_to_run))
    run_count = len(merged.study.runs_to_make)
    runs = f", with {run_count} runs" if run_count > 1 else ""
    log.info(f"Merged folds {folds} of {merged.study.folds}{runs}. Open {out / 'report.html'}")


def _check_each_run_is_there_once(folders: Sequence[Path], parts: Sequence[Results]) -> None:
    """Raise an error unless each run of each fold comes from exactly one of the studies.

    Every fold must also have the same runs, so that their scores can be averaged.
    """
    found: dict[tuple[int, int], Path] = {}
    for folder, part in zip(folders, parts, strict=True):
        counts, made = part.tables["counts"], _folds_and_runs(part.study)
        if set(zip(counts["fold"], counts["run"], strict=True)) != set(made):
            raise UserError(f"{folder}: counts.csv does not fit {SETTINGS}. Run that study again.")
        for fold, run in made:
            if (fold, run) in found:
                raise UserError(
                    f"Fold {fold}, run {run}, is in both {found[fold, run]} and {folder}. "
                    "Merge only studies that share no run of a fold."
                )
            found[fold, run] = folder
    folds, runs = map(set, zip(*found, strict=True))
    if missing := set(product(folds, runs)) - found.keys():
        fold, run = min(missing)
        raise UserError(
            f"Fold {fold} lacks run {run}, which another fold has. Make it with --config "
            f'"only_folds=[{fold}]" runs={run + 1} "only_runs=[{run}]", and merge that too.'
        )


def _folds_and_runs(study: Study) -> list[tuple[int, int]]:
    return list(product(study.folds_to_run, study.runs_to_make))


def _check_same_design(folder: Path, part: Results, other_folder: Path, other: Results) -> None:
    ours, theirs = (dict(_flat(p.study.model_dump(exclude=MAY_DIFFER))) for p in (part, other))
    if keys := sorted(key for key in ours | theirs if ours.get(key) != theirs.get(key)):
        lines = "".join(f"\n  {key}: {ours.get(key)} and {theirs.get(key)}" for key in keys)
        raise UserError(
            f"{folder} and {other_folder} have different settings:{lines}\n"
            "Run one of them again with the other's settings."
        )
    if _checksums(folder, *CORPUS) != _checksums(other_folder, *CORPUS):
        raise UserError(
            f"{folder} and {other_folder} were run on different text or tags: the corpus or the "
            f"review decisions differ. Compare their {CHECKSUMS}."
        )
    if _encoders_differ(folder, other_folder):
        raise UserError(
            f"{folder} and {other_folder} name the encoder {part.study.encoder}, but its files "
            f"differ. Compare their {CHECKSUMS}."
        )
    if _weights_differ("sentence_encoder", folder, other_folder):
        raise UserError(
            f"{folder} and {other_folder} name the sentence encoder {part.study.sentence_encoder}, "
            f"but its files differ. Compare their {CHECKSUMS}."
        )
    if lacking := sorted((part.tables.keys() ^ other.tables.keys()) - {OPTIONAL_TABLE}):
        where = other_folder if lacking[0] in part.tables else folder
        raise UserError(f"{where} has no {lacking[0]}.csv. Run that study to its end first.")


def _check_same_retrievers(folders: Sequence[Path]) -> None:
    """Raise an error if the studies ran different code for a retriever that the user wrote.

    Each study records the checksum of such a retriever's source file as the retriever's version.
    """
    found: dict[str, tuple[str, Path]] = {}
    for folder in folders:
        for versions in _versions(folder):
            for name, version in versions.items():
                first, where = found.setdefault(name, (version, folder))
                if re.fullmatch(PLUGIN_PATTERN, name) and version != first:
                    raise UserError(
                        f"{where} and {folder} ran different code as {name}. Copy that "
                        "retriever's file from one machine to the other, and run the study again "
                        "there."
                    )


def _flat(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield each nested setting as a dotted key and a value, such as ("training.epochs", 2)."""
    for key, value in settings.items():
        if isinstance(value, Mapping):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _checksums(folder: Path, *prefixes: str) -> set[str]:
    """Return a study's checksum lines for the files whose path starts with one of `prefixes`."""
    file = folder / CHECKSUMS
    lines = file.read_text(encoding="utf-8").splitlines() if file.is_file() else []
    return {line for line in lines if line.partition("  ")[2].startswith(prefixes)}


def _encoders_differ(*folders: Path) -> bool:
    """Tell whether the studies' encoders differ in their weights or their config.

    Two copies of one encoder can have different config files, because saving a model adds metadata.
    Each study therefore records a hash of its encoder that ignores this metadata, and we compare
    those hashes.
    """
    versions = (_versions(folder) for folder in folders)
    digests = {each[ENCODER] for listed in versions for each in listed if ENCODER in each}
    return len(digests) > 1 or _weights_differ("encoder", *folders)


def _weights_differ(download: str, *folders: Path) -> bool:
    weights = {frozenset(_checksums(folder, f"downloads/{download}/model")) for folder in folders}
    return len(weights - {frozenset()}) > 1


def _versions(folder: Path) -> list[dict[str, str]]:
    return [
        yaml.safe_load(f.read_bytes()) for f in sorted(folder.glob("provenance/versions*.yaml"))
    ]


def _join(parts: Sequence[Results]) -> Results:
    first = parts[0]
    tables = {}
    for name in (name for name in first.tables if all(name in part.tables for part in parts)):
        table = pd.concat(part.tables[name] for part in parts)
        if name in ("lengths", "wordpieces"):
            tables[name] = first.tables[name]
        elif name == "distances":
            tables[name] = table.groupby(["heuristic", "distance"], as_index=False).sum()
        else:
            order = [
                key
                for key in ("heuristic", "oracle", *CELL[1:], *GROUP, "position", "model", "step")
                if key in table
            ]
            tables[name] = table.sort_values(order, ignore_index=True)
    folds = sorted({fold for part in parts for fold in part.study.folds_to_run})
    runs = sorted({run for part in parts for run in part.study.runs_to_make})
    notices = dict.fromkeys(notice for part in parts for notice in part.notices)
    lacks_folds = len(folds) < first.study.folds and first.study.cross_validates
    made = {
        "only_folds": folds if lacks_folds else [],
        "runs": runs[-1] + 1,
        "only_runs": runs if len(runs) <= runs[-1] else [],
    }
    return Results(first.study.model_copy(update=made), tables, list(notices), first.revision)


def _write_provenance(
    merged: Results, folders: Sequence[Path], parts: Sequence[Results], out: Path
) -> None:
    """Write the merged study's settings, notices, list of models, checksums and package versions.

    The studies may have run on different machines, so the package versions are written separately
    for each run of each fold.
    """
    settings = merged.study.model_dump(exclude={"mirror", "figures"})
    write_text(out / SETTINGS, yaml.safe_dump(settings, sort_keys=False, default_flow_style=None))
    NOTICES.write(out / NOTICES_FILE, list(merged.notices))
    if models := [pd.read_csv(f / MODELS, dtype=str) for f in folders if (f / MODELS).is_file()]:
        write_table(out / MODELS, pd.concat(models).sort_values(["model", "fold", "run"]))
    copies = {CHECKSUMS: [folders[0] / CHECKSUMS]}
    for folder, part in zip(folders, parts, strict=True):
        for fold, run in _folds_and_runs(part.study):
            of_fold = f"provenance/versions_fold{fold}.yaml"
            name = f"provenance/versions_fold{fold}_run{run}.yaml" if run else of_fold
            copies[name] = [folder / "provenance/versions.yaml", folder / name, folder / of_fold]
    for name, sources in copies.items():
        if source := next(filter(Path.is_file, sources), None):
            shutil.copyfile(source, out / name)
