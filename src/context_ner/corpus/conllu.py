"""Reads the entity tags of CoNLL-U files, which store them as attributes in the last column."""

import re
from collections.abc import Sequence
from pathlib import Path

from context_ner.corpus.columns import NUMBER, ColumnLine
from context_ner.corpus.tags import NUMBERED, PREFIXED, to_bio
from context_ner.errors import UserError

WIDTH, MISC = 10, 9
KEYS = ("ne", "ner", "name")
# The NER tool NameTag joins the tags of nested entities with a dash, as in P_1-pf_2. The tag of the
# outer entity comes first.
NESTED = re.compile(r"(?<=\d)-(?=\w+_\d+(-|$))")


def is_conllu(row: ColumnLine) -> bool:
    """Return whether a row is in CoNLL-U, or in CoNLL-U Plus, which has further columns."""
    is_wide = len(row.cells) >= WIDTH and bool(NUMBER.fullmatch(row.cells[0]))
    return is_wide and all(cell == "_" or cell.isdecimal() for cell in row.cells[6:7])


def is_word(row: ColumnLine) -> bool:
    """Return whether a row is an ordinary word.

    CoNLL-U also has rows for multiword tokens, with ids such as 1-2, and rows for empty nodes, with
    ids such as 8.1. Neither kind of row is a word.
    """
    return row.cells[0].isdecimal() or not NUMBER.fullmatch(row.cells[0])


def unpack_tags(path: Path, sentences: Sequence[Sequence[ColumnLine]], key: str | None) -> None:
    """Replace the attributes in each row's last column with the row's entity tag.

    The rows are left unchanged if another column holds the tags.
    """
    rows = [row for sentence in sentences for row in sentence if len(row.cells) == WIDTH]
    if not rows or (key and key.isdecimal()):
        return
    found = {name for row in rows for name in _attributes(row)}
    keys = sorted(found.intersection([key.lower()] if key else KEYS))
    if not (keys or key) and any(PREFIXED.fullmatch(cell) for r in rows for cell in r.cells[2:]):
        return
    if len(keys) != 1:
        raise UserError(
            f"{path}:{rows[0].line}: this is CoNLL-U, whose last column should hold the tags under "
            "one key, as in NE=B-PER. Name the key with `tag_column` under `reading`, or `check "
            f"--tag-column`. The file has: {', '.join(sorted(found))[:300] or 'no keys'}."
        )
    for sentence in sentences:
        # The words of a multiword token, whose id is a range such as 1-2, inherit the tag of that
        # token. `last` is the id of the last word in the range.
        inherited, last = "O", 0
        before = ""  # The previous word's tag, if that tag numbers its entity, as PER_3 does.
        for row in (row for row in sentence if len(row.cells) == WIDTH):
            tag = _attributes(row).get(keys[0])
            if span := re.fullmatch(r"\d+-(\d{1,9})", row.cells[0]):
                inherited, last = tag or "O", int(span[1])
            elif not tag and row.cells[0].isdecimal() and int(row.cells[0][:9]) <= last:
                tag = to_bio(inherited)
                inherited = re.sub("^B", "I", tag)
            if numbered := NUMBERED.fullmatch(NESTED.split(tag or "")[0]):
                tag = f"{'I' if numbered[0] == before else 'B'}-{numbered[1]}"
                before = numbered[0]
            elif is_word(row):
                before = ""
            row.cells[MISC] = tag if tag and tag != "_" else "O"


def _attributes(row: ColumnLine) -> dict[str, str]:
    pairs = (attribute.partition("=") for attribute in row.cells[MISC].split("|"))
    return {name.lower(): value for name, equals, value in pairs if equals}
