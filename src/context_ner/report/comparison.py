"""Implements `context-ner compare`, which measures the F1 difference of two studies or methods.

The two sides of a comparison are called A and B. A `Cell` is one method that a study scored: a
heuristic, a number k of context sentences, a decoding and a mode. The mode names the experiment:
"plain" for the ordinary test, "oracle" if the gold tags chose the context, and so on. A run is one
repetition of a study's training with another seed.
"""

import math
import textwrap
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import astuple
from pathlib import Path

import pandas as pd

from context_ner.corpus.documents import DOCUMENTS, Document
from context_ner.corpus.sentences import normalise_typography
from context_ner.corpus.tags import find_entities
from context_ner.errors import UserError
from context_ner.evaluation.bootstrap import Bootstrap, Values, books_tested
from context_ner.evaluation.learning import failure_of
from context_ner.experiments.cells import GRID_MODES, ORACLE_MODE, PLAIN_MODE, Cell
from context_ner.experiments.reach import reach_of
from context_ner.files.spreadsheets import guard
from context_ner.files.storage import write_text
from context_ner.files.tables import read_table, write_table
from context_ner.prediction.decoding import PLAIN_DECODING
from context_ner.report.latex import differences_as_latex
from context_ner.report.verdicts import verdict_of
from context_ner.report.wording import bounds, counted, method_name, signed
from context_ner.retrieval.heuristics import BASELINE, in_usual_order
from context_ner.study.results import SETTINGS, read_settings
from context_ner.study.selectors import Selector, parse_selector

VERDICTS = {"supported": "A is better", "contradicted": "B is better", "undecided": "undecided"}
COLUMNS = ["a", "b", "f1_a", "f1_b", "difference", "low", "high", "verdict"]
IF_PLANNED = "if planned"


def compare(
    first: str, second: str, folds: Collection[int] = (), files: Sequence[Path] = ()
) -> str:
    """Return a table of A's F1 minus B's F1, and write the table's rows to each of `files`.

    `first` is side A, and `second` is side B. Each side names a study, and may also name a method,
    as in `mine,bm25,k=2`. If only one side names a heuristic, a k or a decoding, the other side
    uses the same value.
    """
    for file in files:
        if file.suffix.lower() not in (".csv", ".tex"):
            raise UserError(f"--out: {file} should end in .csv or .tex.")
        if file.exists():
            raise UserError(f"--out: {file} exists already. Move it away, or choose another name.")
    a, b = parse_selector(first), parse_selector(second)
    if a.fold is not None or b.fold is not None:
        raise UserError("Both sides must have the same folds, so name them with --folds.")
    counts = [_read_counts(side, folds) for side in (a, b)]
    _check_same_books(a, b, *counts)
    # Both sides tested the same documents, so both bootstraps draw the same resamples. The
    # differences between the sides are therefore paired.
    ours, theirs = map(Bootstrap, counts)
    pairs = list(_pairs(a, b, ours.cells, theirs.cells))
    if not pairs:
        known = dict.fromkeys([_describe_cells(a, ours), _describe_cells(b, theirs)])
        raise UserError(
            f"There is nothing to compare: {_what_is_lacking(a, b, ours.cells, theirs.cells)}.\n"
            + "\n".join(known)
        )
    if (
        a.folder.samefile(b.folder)
        and a.run == b.run
        and all(left == right for left, right in pairs)
    ):
        raise UserError(
            "A and B are the same method. If you give a heuristic, k or decoding on one side only, "
            "the other side uses it too. Give both sides a value, for example:\n"
            "  context-ner compare STUDY,bm25 STUDY,none"
        )
    failures = dict.fromkeys(
        f"{side.folder}: {' '.join(why)}\n\n"
        for side, table in zip((a, b), counts, strict=True)
        if (why := failure_of(table, side.is_trained))
    )
    # An interval includes the spread between runs, and is wider if few runs estimate that spread.
    # To be cautious, we follow the side with the weaker estimate. A single run gives no estimate.
    judge = min(ours, theirs, key=lambda each: each.seed_freedom or math.inf)
    trained_once = (a.is_trained and ours.runs == 1) or (b.is_trained and theirs.runs == 1)
    methods = max(len(ours.cells), len(theirs.cells))
    rows, numbers = [], []
    for left, right in pairs:
        f1, other_f1 = ours.mean(left), theirs.mean(right)
        difference = (f1 - other_f1).round(9)
        verdict = _verdict(judge, difference, len(pairs), methods, trained_once)
        interval = judge.interval(difference)
        rows.append(
            {
                "A": _label(left),
                "B": _label(right),
                "F1 of A": f"{f1[0]:.2f}",
                "F1 of B": f"{other_f1[0]:.2f}",
                "A − B": signed(difference[0]),
                "95% interval": bounds(interval),
                "Verdict": "no verdict" if failures else verdict,
            }
        )
        names = _label(left, _labels_of(a)), _label(right, _labels_of(b))
        numbers.append((*names, f1[0], other_f1[0], *astuple(interval), rows[-1]["Verdict"]))
    table = pd.DataFrame(rows)
    notes = "\n".join(textwrap.fill(note, 100) for note in _notes(judge, table, trained_once))
    sides = f"A: {_title(a)}\nB: {_title(b)}"
    for file in files:
        _write_rows(file, pd.DataFrame(numbers, columns=COLUMNS), f"{sides}. {notes}")
    return f"{''.join(failures)}{sides}\n\n{table.to_string(index=False)}\n\n{notes}"


def _write_rows(file: Path, rows: pd.DataFrame, comment: str) -> None:
    if file.suffix.lower() == ".csv":
        write_table(file, rows.assign(a=rows["a"].map(guard), b=rows["b"].map(guard)))
    else:
        write_text(file, differences_as_latex(rows, f"± is the 95% interval. {comment}"))


def _labels_of(side: Selector) -> dict[str, str]:
    return read_settings(side.folder).labels if (side.folder / SETTINGS).is_file() else {}


def _verdict(
    bootstrap: Bootstrap, difference: Values, rows: int, methods: int, trained_once: bool
) -> str:
    """Return a row's verdict in words, with any caveat, as in "A is better with these models"."""
    verdict = verdict_of(bootstrap.interval(difference, rows))
    text = VERDICTS[verdict]
    if verdict != "undecided" and trained_once:
        text += " with these models"
    if verdict != verdict_of(bootstrap.interval(difference, max(rows, methods))):
        text += f", {IF_PLANNED}"
    return text


def _notes(bootstrap: Bootstrap, table: pd.DataFrame, trained_once: bool) -> Iterator[str]:
    books = counted(bootstrap.books, "test document")
    seeds = ", and includes the spread between runs" if bootstrap.seed_freedom else ""
    yield f"The interval is a paired bootstrap over {books}{seeds}."
    yield "If a row lists several values of k, its F1 is the mean over those values."
    if len(table) > 1:
        yield f"The verdicts are corrected for {len(table)} comparisons (Bonferroni)."
    if trained_once:
        yield (
            "At least one side has a single run, so a verdict is about these trained models, and "
            "not about the methods. Another training seed could reverse it. To compare the "
            "methods, set `runs: 3` or more."
        )
    if table["Verdict"].str.endswith(IF_PLANNED).any():
        yield (
            f"“{IF_PLANNED.capitalize()}” means that the verdict holds only if you chose this "
            "comparison before you saw any score. Among many methods, the best-looking pair can "
            "differ by chance alone. The study's report corrects for that, so it may call the same "
            "difference undecided."
        )


def _title(side: Selector) -> str:
    return str(side.folder) if side.run is None else f"{side.folder}, run {side.run}"


def _read_counts(side: Selector, folds: Collection[int]) -> pd.DataFrame:
    counts = read_table(side.folder / "counts.csv")
    if not {*Cell._fields, "fold", "document"} <= set(counts.columns):
        raise UserError(
            f"{side.folder / 'counts.csv'} does not hold a study's counts. Name the results "
            "folder of a study that has run."
        )
    if lacking := sorted(set(folds) - set(counts["fold"])):
        raise UserError(
            f"--folds: {side.folder} has no fold {lacking[0]}. Name only folds that both sides "
            "have run. Folds are numbered from 0."
        )
    if side.run is not None:
        counts = counts[counts["run"] == side.run]
        if counts.empty:
            raise UserError(f"{side.folder} has no run {side.run}. Runs are numbered from 0.")
    return counts[counts["fold"].isin(folds)] if folds else counts


def _check_same_books(a: Selector, b: Selector, ours: pd.DataFrame, theirs: pd.DataFrame) -> None:
    left, right = books_tested(ours), books_tested(theirs)
    if left == right:
        return _check_same_tags(a, b, set(ours["document"]))
    book = min(left ^ right)
    fold, name, kind, mentions = book
    has, lacks = (a, b) if book in left else (b, a)
    differing = {fold for fold, *_ in left ^ right}
    same = " ".join(map(str, sorted(set(ours["fold"]) - differing)))
    raise UserError(
        f"The studies have different test documents: {has.folder} tests {name} in fold {fold}, "
        f"with {mentions} gold mentions of {kind}, and {lacks.folder} does not. "
        + (
            f"To compare the folds that they share, add --folds {same}"
            if same
            else "A paired difference needs the same corpus, `folds` and `seed`."
        )
    )


def _check_same_tags(a: Selector, b: Selector, names: set[str]) -> None:
    """Raise an error if the two studies have different gold mentions.

    Two studies can have equally many mentions but tag different words, so this check reads the text
    of the corpus. The shipped studies and the results of `context-ner merge` store no text, so the
    check is skipped for them.
    """
    files = [side.folder / "split/documents.json" for side in (a, b)]
    if all(map(Path.is_file, files)):
        ours, theirs = ({d.name: _mentions(d) for d in DOCUMENTS.read(file)} for file in files)
        if other := [name for name in sorted(names) if ours.get(name) != theirs.get(name)]:
            raise UserError(
                f"{a.folder} and {b.folder} have different gold tags in {other[0]}. Run both "
                "studies on the same corpus, with the same corrections."
            )


def _mentions(document: Document) -> list[tuple[tuple[str, ...], str]]:
    return [
        (tuple(map(normalise_typography, sentence.tokens[entity.start : entity.end])), entity.type)
        for sentence in document.sentences
        for entity in find_entities(sentence.tags)
    ]


def _pairs(
    a: Selector, b: Selector, ours: list[Cell], theirs: list[Cell]
) -> Iterator[tuple[list[Cell], list[Cell]]]:
    """Yield the cells of A and of B for each row of the table.

    If neither side names a heuristic, the table has a row for every heuristic that the two studies
    share, and a row for that heuristic's oracle.
    """
    is_named = a.heuristic or b.heuristic
    names = [""] if is_named else in_usual_order(cell.heuristic for cell in ours)
    modes = [(a.mode, b.mode)]
    if not is_named and a.mode == b.mode == PLAIN_MODE:
        modes.append((ORACLE_MODE, ORACLE_MODE))
    for our_mode, their_mode in modes:
        for name in names:
            left = _select(ours, a, b, name, our_mode)
            right = _select(theirs, b, a, name, their_mode)
            if not (a.k and b.k) and all(cell.k for cell in left + right):
                shared = {cell.k for cell in left} & {cell.k for cell in right}
                left, right = ([c for c in cells if c.k in shared] for cells in (left, right))
            if left and right:
                yield left, right


def _select(cells: list[Cell], side: Selector, other: Selector, name: str, mode: str) -> list[Cell]:
    """Return the cells of `side` for one row of the table.

    If `side` names no heuristic, k or decoding, the missing value is taken from `other`.
    """
    heuristic = side.heuristic or other.heuristic or name
    decoding = side.decoding or other.decoding or PLAIN_DECODING.name
    found = [c for c in cells if (c.heuristic, c.mode, c.decoding) == (heuristic, mode, decoding)]
    if heuristic == BASELINE:
        return found
    k = (other.k or None) if side.k is None else side.k
    return [cell for cell in found if cell.k == k or (k is None and cell.k)]


def _what_is_lacking(a: Selector, b: Selector, ours: list[Cell], theirs: list[Cell]) -> str:
    for letter, side, other, cells in (("A", a, b, ours), ("B", b, a, theirs)):
        if all(cell.mode != side.mode for cell in cells):
            return f"{letter} has no {_as_named(side.mode)}"
        for field, prefix in (("heuristic", ""), ("decoding", ""), ("k", "k=")):
            value = getattr(side, field) or getattr(other, field)
            if value and all(getattr(cell, field) != value for cell in cells):
                hint = "" if getattr(side, field) else " to match the other side"
                return f"{letter} has no {prefix}{value}{hint}"
    return "a study did not test that combination, or the two sides have no k in common"


def _label(cells: list[Cell], labels: Mapping[str, str] | None = None) -> str:
    first = cells[0]
    named = first._replace(heuristic=(labels or {}).get(first.heuristic, first.heuristic))
    words = [method_name(named)]
    if first.mode not in GRID_MODES:
        words.append(_as_named(first.mode))
    if first.heuristic != BASELINE:
        words.append(f"k={'/'.join(str(cell.k) for cell in cells)}")
    return " ".join([*words, first.decoding])


def _as_named(mode: str) -> str:
    """Return a mode as the user writes it on the command line."""
    return f"reach={words}" if (words := reach_of(mode)) else mode


def _describe_cells(side: Selector, bootstrap: Bootstrap) -> str:
    cells = [c for c in bootstrap.cells if c.is_in_grid]
    parts = (map(method_name, cells), (f"k={c.k}" for c in cells), (c.decoding for c in cells))
    return f"{side.folder} has " + "; ".join(", ".join(sorted(set(part))) for part in parts) + "."
