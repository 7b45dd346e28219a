"""Finds which columns of a CoNLL file hold its tokens, tags, parts of speech and ids."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

from context_ner.corpus.options import Reading
from context_ner.corpus.tags import PREFIXED, is_plainly_a_tag
from context_ner.errors import UserError

PLACEHOLDERS = {"_", "-", "-X-", "O"}
# CoNLL-2003's English and German files write syntactic chunks like entity tags, as in B-NP.
CHUNKS = frozenset("ADJP ADVP CONJP INTJ LST NP PP PRT SBAR UCP VP NC PC VC".split())  # noqa: SIM905
# This matches a number, and also a range of token numbers or of offsets, such as 1-2.
NUMBER = re.compile(r"\d+([-.:,]\d+)?")
PART_OF_SPEECH = re.compile(r"[A-Z]+([^\w-].*|_.*)?")
# For each kind of column, a pattern for the names that a file's header may give to that column.
IN_A_HEADER = {
    "token": r"words?|tokens?|form",
    "tag": r"(ner[ _-]?)?(labels?|tags?)|ner",
    "pos": r"[ux]?pos([ _-]?tags?)?",
    "sentence": r"sent(ence)?s?[ _-]?(id|idx|index|no|num|number|#)?",
    "document": r"(doc(ument)?|book|file)[ _-]?(id|idx|index|no|num|number|#|name)?",
}


@dataclass(frozen=True, slots=True)
class ColumnLine:
    """One line of a CoNLL file: its number, its text and the cells that it was split into."""

    line: int
    text: str
    cells: list[str]


@dataclass(frozen=True)
class Columns:
    """The number of columns in a file, and the indices of its token, tag and other columns."""

    width: int
    token: int
    tag: int | None
    pos: int | None
    # All the columns that hold entity tags. This is empty if the user has chosen the tag column.
    layers: tuple[int, ...] = ()
    sentence: int | None = None  # A new sentence starts wherever this column's value changes.
    document: int | None = None


def is_header(first: ColumnLine, reading: Reading) -> bool:
    """Return whether a file's first line names its columns."""
    given = (reading.token_column, reading.tag_column)
    is_named = any(name and not name.isdecimal() for name in given)
    return is_named or None not in (_named("token", first), _named("tag", first))


def find_columns(
    path: Path,
    header: ColumnLine | None,
    rows: Sequence[ColumnLine],
    reading: Reading,
    with_tags: bool,
) -> Columns:
    """Find out what each column holds, from the user's options, the header, or else the values."""
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1 or not with_tags)
    width = widths.most_common(1)[0][0] if widths else 2
    if header and len(header.cells) == width - 1 and header.text.startswith("\t"):
        header.cells.insert(0, "")  # pandas leaves its index column without a name.
    elif header and len(header.cells) != width and widths:
        counts = f"the header has {len(header.cells)} columns, where most lines have {width}"
        raise UserError(f"{path}:{header.line}: {counts}. Give each column one name.")
    regular = [row.cells for row in rows if len(row.cells) == width]
    table = [[cells[index] for cells in regular] for index in range(width)]
    values = list(map(Counter, table))
    if reading.token_column:
        token = _index(path, "token_column", reading.token_column, header, width)
    elif (named := _named("token", header)) is not None:
        token = named
    else:
        # The last column cannot hold the tokens, because the tags must come after them.
        candidates = table[:-1] if with_tags else table
        token = _after_the_ids(candidates, values)
    tag, layers = None, []
    if with_tags and reading.tag_column:
        tag = _index(path, "tag_column", reading.tag_column, header, width)
    elif with_tags:
        others = [index for index in range(width) if index > token]
        layers = [index for index in others if _is_a_layer(values[index])]
        tagged = layers or [index for index in others if _share_of_tags(values[index]) == 1]
        is_last = _share_of_tags(values[-1]) > 0 or not tagged
        named = _named("tag", header)
        if named is not None:
            tag = named
        elif is_last:
            tag = width - 1
        else:
            tag = tagged[-1]
    if header:
        pos, sentence, document = (_named(r, header) for r in ("pos", "sentence", "document"))
        pos = pos if pos is not None and _holds_parts_of_speech(values[pos]) else None
        return Columns(width, token, tag, pos, tuple(layers), sentence, document)
    between = range(token + 1, width - 1 if tag is None else tag)
    pos = next((n for n in between if _holds_parts_of_speech(values[n])), None)
    return Columns(width, token, tag, pos, tuple(layers))


def stands_in_runs(column: Sequence[str]) -> bool:
    """Return whether at least half of a column's values repeat the value above them.

    A column of sentence ids passes this test. A column of tokens or of token numbers does not.
    """
    return 2 * sum(a == b for a, b in pairwise(column)) >= max(1, len(column) - 1)


def _after_the_ids(table: Sequence[Sequence[str]], values: Sequence[Counter[str]]) -> int:
    """Return the index of the token column, which may follow row numbers, offsets and ids."""
    for index, column in enumerate(table[:-1]):
        is_number = len(column) > 1 and all(map(NUMBER.fullmatch, values[index]))
        later = range(index + 1, len(table))
        has_words = (_holds_words(table[n], values[n]) for n in later)
        is_id = stands_in_runs(column) or (len(column) > 1 and all(v[-1].isdigit() for v in column))
        if not (is_number or (is_id and any(has_words))):
            return index
    return len(table) - 1


def _holds_words(column: Sequence[str], values: Counter[str]) -> bool:
    is_annotation = _holds_parts_of_speech(values) or _share_of_tags(values) >= 0.5
    return not (is_annotation or stands_in_runs(column) or all(map(NUMBER.fullmatch, values)))


def _holds_parts_of_speech(values: Counter[str]) -> bool:
    """Return whether most values are in capitals, as part-of-speech tags are.

    The capitals distinguish these tags from offsets and lemmas, which other files have in the same
    column.
    """
    worded = {value: n for value, n in values.items() if any(map(str.isalnum, value))}
    known = worded.keys() - PLACEHOLDERS
    count = sum(worded[value] for value in known if PART_OF_SPEECH.fullmatch(value))
    return 2 * count > sum(worded.values())


def _named(role: str, header: ColumnLine | None) -> int | None:
    """Return the index of the column whose name in the header suits `role`, or None."""
    names = enumerate(header.cells if header else ())
    return next((n for n, name in names if re.fullmatch(IN_A_HEADER[role], name.lower())), None)


def _index(path: Path, setting: str, name: str, header: ColumnLine | None, width: int) -> int:
    """Return the index of a column that the user chose by name or by number, counting from 1."""
    names = header.cells if header else []
    if name.isdecimal():
        index = int(name) - 1
    elif name in names:
        index = names.index(name)
    else:
        index = -1
    if not 0 <= index < width:
        known = f"are {', '.join(names)[:300]}" if names else f"are numbered 1 to {width}"
        line = header.line if header else 1
        raise UserError(f"{path}:{line}: {setting} is {name}, but the columns {known}.")
    return index


def _share_of_tags(values: Counter[str]) -> float:
    return sum(n for value, n in values.items() if is_plainly_a_tag(value)) / max(1, values.total())


def _is_a_layer(values: Counter[str]) -> bool:
    """Return whether a column holds entity tags.

    The tags may have prefixes, as B-PER does. They may also be bare types, such as PER, if most of
    the column's values are O.
    """
    prefixed = [value for value in values if PREFIXED.fullmatch(value)]
    if prefixed:
        empty = sum(values[placeholder] for placeholder in PLACEHOLDERS)
        is_tags = 2 * (sum(values[tag] for tag in prefixed) + empty) > values.total()
        return is_tags and not {tag[2:] for tag in prefixed} <= CHUNKS
    return 2 * values["O"] > values.total() and bool(values.keys() - PLACEHOLDERS)
