"""The `merge` command: joins folds that ran apart into one result, with its figures and report."""

import logging
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from context_ner.errors import UserError
from context_ner.evaluation.counting import GROUP
from context_ner.files.storage import atomic, write_text
from context_ner.files.tables import CELL, write_table
from context_ner.report.figures.stored import draw_stored
from context_ner.report.figures.style import save
from context_ner.report.page import write_report
from context_ner.report.results import SETTINGS, Results, find_results, read_results
from context_ner.retrieval.plugins import PLUGIN_PATTERN
from context_ner.study import grid

log = logging.getLogger(__name__)

MAY_DIFFER = {"study", "only_folds", "keep_models", "mirror"}  # they change no prediction
CHECKSUMS = "provenance/checksums.sha256"
SENTENCES = "split/documents.json"


def merge(names: Sequence[str], out: Path) -> None:
    folders = list(map(find_results, names))
    if out.exists():
        raise UserError(f"--out: {out} exists already. Move it away, or choose another folder.")
    parts = list(map(read_results, folders))
    _check_no_fold_is_repeated(folders, parts)
    for folder, part in zip(folders[1:], parts[1:], strict=True):
        _check_same_design(folders[0], parts[0], folder, part)
    _check_same_retrievers(folders)
    merged = _join(parts)
    with atomic(out, sealed=False) as scratch:
        for name, table in merged.tables.items():
            write_table(scratch / f"{name}.csv", table)
        _write_provenance(merged, folders, parts, scratch)
        figures = []
        for name in grid.figure_names(merged.study, has=merged.tables):
            log.info(f"drawing {name}")
            figures.append(scratch / "figures" / f"{name}.png")
            save(draw_stored(name, scratch), figures[-1], figures[-1].with_suffix(".pdf"))
        outputs = (scratch / name for name in ("report.html", "table.csv", "table.tex"))
        write_report(merged, figures, {}, *outputs)
    folds = ", ".join(map(str, merged.study.folds_to_run))
    log.info(f"Merged folds {folds} of {merged.study.folds}. Open {out / 'report.html'}")


def _check_no_fold_is_repeated(folders: Sequence[Path], parts: Sequence[Results]) -> None:
    """All of a fold's cells must come from one model."""
    found: dict[int, Path] = {}
    for folder, part in zip(folders, parts, strict=True):
        if sorted(set(part.tables["counts"]["fold"])) != part.study.folds_to_run:
            raise UserError(f"{folder}: counts.csv does not fit {SETTINGS}. Run that study again.")
        for fold in part.study.folds_to_run:
            if fold in found:
                raise UserError(f"Fold {fold} is in both {found[fold]} and {folder}.")
            found[fold] = folder


def _check_same_design(folder: Path, part: Results, other_folder: Path, other: Results) -> None:
    ours, theirs = (dict(_flat(p.study.model_dump(exclude=MAY_DIFFER))) for p in (part, other))
    if keys := sorted(key for key in ours | theirs if ours.get(key) != theirs.get(key)):
        lines = "".join(f"\n  {key}: {ours.get(key)} and {theirs.get(key)}" for key in keys)
        raise UserError(f"{folder} and {other_folder} have different settings:{lines}")
    if _corpus_checksums(folder) != _corpus_checksums(other_folder):
        raise UserError(
            f"{folder} and {other_folder} were run on different text or tags: the corpus or the "
            f"review decisions differ. Compare their {CHECKSUMS}."
        )
    if lacking := sorted(part.tables.keys() ^ other.tables.keys()):
        where = other_folder if lacking[0] in part.tables else folder
        raise UserError(f"{where} has no {lacking[0]}.csv. Run that study to its end first.")


def _check_same_retrievers(folders: Sequence[Path]) -> None:
    """The version of a user's own retriever is the checksum of its file."""
    found: dict[str, tuple[str, Path]] = {}
    for folder in folders:
        for file in sorted(folder.glob("provenance/versions*.yaml")):
            for name, version in yaml.safe_load(file.read_bytes()).items():
                first, where = found.setdefault(name, (version, folder))
                if re.fullmatch(PLUGIN_PATTERN, name) and version != first:
                    raise UserError(
                        f"{where} and {folder} ran different code as {name}. Copy one's file to "
                        "the other machine, and run that study again."
                    )


def _flat(settings: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in settings.items():
        if isinstance(value, Mapping):
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _corpus_checksums(folder: Path) -> set[str]:
    file = folder / CHECKSUMS
    lines = file.read_text(encoding="utf-8").splitlines() if file.is_file() else []
    return {line for line in lines if "  downloads/corpus/" in line or line.endswith(SENTENCES)}


def _join(parts: Sequence[Results]) -> Results:
    first = parts[0]
    tables = {}
    for name in first.tables:
        table = pd.concat(part.tables[name] for part in parts)
        if name == "lengths":
            tables[name] = first.tables[name]
        elif name == "distances":
            tables[name] = table.groupby(["heuristic", "distance"], as_index=False).sum()
        else:
            order = [key for key in ("heuristic", "oracle", *CELL[1:], *GROUP) if key in table]
            tables[name] = table.sort_values(order, ignore_index=True)
    folds = sorted(fold for part in parts for fold in part.study.folds_to_run)
    only_folds = folds if len(folds) < first.study.folds and not first.study.test_corpus else []
    return Results(first.study.model_copy(update={"only_folds": only_folds}), tables)


def _write_provenance(
    merged: Results, folders: Sequence[Path], parts: Sequence[Results], out: Path
) -> None:
    """Each fold keeps the package versions of the machine that ran it."""
    settings = merged.study.model_dump(exclude={"mirror"})
    write_text(out / SETTINGS, yaml.safe_dump(settings, sort_keys=False, default_flow_style=None))
    copies = {CHECKSUMS: [folders[0] / CHECKSUMS]}
    for folder, part in zip(folders, parts, strict=True):
        for name in (f"provenance/versions_fold{fold}.yaml" for fold in part.study.folds_to_run):
            copies[name] = [folder / "provenance/versions.yaml", folder / name]
    for name, sources in copies.items():
        if source := next(filter(Path.is_file, sources), None):
            shutil.copyfile(source, out / name)
