"""Which columns of a CoNLL file hold its tokens, tags and parts of speech."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from context_ner.corpus.options import Reading
from context_ner.corpus.tags import PREFIXED, is_plainly_a_tag
from context_ner.errors import UserError

POS_PLACEHOLDERS = {"_", "-", "-X-", "O"}
# CoNLL-2003's chunks, English and German, are written like tags.
CHUNKS = frozenset("ADJP ADVP CONJP INTJ LST NP PP PRT SBAR UCP VP NC PC VC".split())  # noqa: SIM905


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    text: str
    cells: list[str]


@dataclass(frozen=True)
class Columns:
    width: int
    token: int
    tag: int | None
    pos: int | None
    layers: tuple[int, ...] = ()  # the columns of entity tags, unless the user has chosen one


def has_header(reading: Reading) -> bool:
    return any(name and not name.isdecimal() for name in (reading.token_column, reading.tag_column))


def find_columns(
    path: Path, header: Row | None, rows: Sequence[Row], reading: Reading, with_tags: bool
) -> Columns:
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1 or not with_tags)
    width = widths.most_common(1)[0][0] if widths else 2
    regular = [row.cells for row in rows if len(row.cells) == width]
    values = [Counter(column) for column in zip(*regular, strict=True)] or [Counter[str]()] * width
    if reading.token_column:
        token = _index(path, "token_column", reading.token_column, header, width)
    else:
        is_numbered = len(regular) > 1 and all(value.isdigit() for value in values[0])
        token = int(is_numbered and width > 1 + with_tags)
    tag, layers = None, []
    if with_tags and reading.tag_column:
        tag = _index(path, "tag_column", reading.tag_column, header, width)
    elif with_tags:
        others = [index for index in range(width) if index > token]
        layers = [index for index in others if _is_a_layer(values[index])]
        tagged = layers or [index for index in others if _share_of_tags(values[index]) == 1]
        is_last = _share_of_tags(values[-1]) > 0 or not tagged
        tag = width - 1 if is_last else tagged[-1]
    pos = token + 1
    has_pos = (
        not header
        and pos < (width - 1 if tag is None else tag)
        and values[pos].keys() - POS_PLACEHOLDERS
        and _share_of_tags(values[pos]) < 0.5
    )
    return Columns(width, token, tag, pos if has_pos else None, tuple(layers))


def _index(path: Path, setting: str, name: str, header: Row | None, width: int) -> int:
    names = header.cells if header else []
    index = int(name) - 1 if name.isdecimal() else names.index(name) if name in names else -1
    if not 0 <= index < width:
        known = f"are {', '.join(names)[:300]}" if names else f"are numbered 1 to {width}"
        line = header.line if header else 1
        raise UserError(f"{path}:{line}: {setting} is {name}, but the columns {known}.")
    return index


def _share_of_tags(values: Counter[str]) -> float:
    return sum(n for value, n in values.items() if is_plainly_a_tag(value)) / max(1, values.total())


def _is_a_layer(values: Counter[str]) -> bool:
    """Whether the column marks entities, with prefixed tags or with bare types among O."""
    prefixed = [value for value in values if PREFIXED.fullmatch(value)]
    if prefixed:
        empty = sum(values[placeholder] for placeholder in POS_PLACEHOLDERS)
        is_tags = 2 * (sum(values[tag] for tag in prefixed) + empty) > values.total()
        return is_tags and not {tag[2:] for tag in prefixed} <= CHUNKS
    return 2 * values["O"] > values.total() and bool(values.keys() - POS_PLACEHOLDERS)
