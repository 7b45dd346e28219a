"""Finds the faults in a corpus file, and reports the line and the cause of each fault.

A file with a fault is refused, because reading it would require a guess.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from context_ner.corpus.columns import CHUNKS, ColumnLine, Columns
from context_ner.corpus.tags import BARE, NUMBERED, PREFIXED, is_plainly_a_tag
from context_ner.corpus.tokenising import UNSPACED
from context_ner.errors import Problems, UserError
from context_ner.files.text import (
    LONG_DOCUMENT,
    LONG_TOKEN,
    MAX_DOCUMENT_TOKENS,
    MAX_TOKEN_CHARACTERS,
)

Fault = tuple[int, str]  # A line's number, and what is wrong with that line.

MOST_LISTED = 20  # At most this many errors are listed for one file.
SEVERAL_TAGS = re.compile(r"[,|;]|[+/#^& ]([BIESLUMW]-|O$)")
CHOOSE_A_COLUMN = "`tag_column` under `reading` in the config, or `check --tag-column`"
EMPTY_TOKEN = "the token is empty. Fill it in, or delete it with its tag."
SPACE_IN_TYPE = "a type cannot hold a space. Write B-Main_character for B-Main character."
# A Chinese, Japanese or Thai token with this many characters or more is assumed to be a whole
# clause, and not a word.
LONGEST_WORD = 20
CLAUSE_MARKS = frozenset("。，、！？；")
WHOLE_CLAUSES = (
    "a token holds a whole clause, as when Label Studio exports text without spaces as CoNLL. "
    "The names' boundaries are then lost. Export it as JSON-MIN."
)
NUMBERS_FOR_TAGS = (
    "the tags are numbers. List their names in order, as in [O, B-PER, I-PER], with `tag_names` "
    "under `reading` in the config, or `check --tag-names`."
)


def refuse(path: Path, faults: Iterable[Fault]) -> None:
    """Raise `Problems` if a file has any faults, and list up to `MOST_LISTED` of them."""
    if listed := [f"{path}:{line}: {cause}" for line, cause in sorted(dict(faults).items())]:
        more = len(listed) - MOST_LISTED
        rest = [f"{path}: {more:,} more lines have errors."] if more > 0 else []
        raise Problems(listed[:MOST_LISTED] + rest)


def refuse_long_documents(path: Path, lines: Sequence[str], opens_one: re.Pattern[str]) -> None:
    """Refuse a file in which a document has too many tokens.

    The tokens are counted from the raw lines, which is quicker than parsing the file. `opens_one`
    matches a line that starts a new document.
    """
    if len(lines) <= MAX_DOCUMENT_TOKENS:
        return
    tokens = 0
    for number, line in enumerate(lines, start=1):
        if not line or line[0] in "#-\ufeff \t":  # Any other line certainly holds a token.
            if opens_one.match(line):
                tokens = 0
                continue
            if not line.strip() or line.startswith("# "):
                continue
        tokens += 1
        if tokens > MAX_DOCUMENT_TOKENS:
            raise UserError(f"{path}:{number}: {LONG_DOCUMENT}")


def refuse_faulty_rows(path: Path, rows: Sequence[ColumnLine], columns: Columns) -> None:
    """Refuse a file with faulty rows, and report each faulty line once.

    A fault that affects the whole file is reported only once, not on every line.
    """
    if not rows:
        refuse(path, [(1, "the file holds no tokens.")])
    regular = [row for row in rows if len(row.cells) == columns.width]
    faults = {}
    if (tag := columns.tag) is not None:
        refuse(path, _of_the_whole_file(rows, regular, columns, tag))
        causes = tag_errors({row.cells[tag] for row in regular})
        faults = {row.line: causes[row.cells[tag]] for row in regular if row.cells[tag] in causes}
        if regular[0].line in faults and regular[0] is rows[0]:
            faults[rows[0].line] += f" If this line is a header, name its {CHOOSE_A_COLUMN}."
        if 2 * len(faults) > len(regular) > MOST_LISTED or len(faults) == len(regular):
            refuse(path, [min(faults.items())])
    for row in rows:
        if cause := _row_error(row, columns):
            faults[row.line] = cause
    refuse(path, faults.items())


def tag_errors(tags: Collection[str]) -> Mapping[str, str]:
    """Return an error message for each of a file's tags that is not valid."""
    prefixed = set(filter(PREFIXED.fullmatch, tags))
    # A tag without a prefix, such as PER, is valid only if it is in capitals or the file also has
    # the tag O. Without this condition, any file with two columns of words would be accepted.
    bare = {tag for tag in tags if BARE.fullmatch(tag) and ("O" in tags or tag.isupper())}
    valid, causes = {"O"} | (prefixed or bare), {}
    are_numbered = not prefixed and all(NUMBERED.fullmatch(tag) for tag in tags if tag != "O")
    for tag in tags:
        if PREFIXED.match(tag) and SEVERAL_TAGS.search(tag):
            causes[tag] = f"{tag[:40]!r} holds several tags. Keep one for each token."
        elif PREFIXED.match(tag) and " " in tag:
            causes[tag] = SPACE_IN_TYPE
        elif are_numbered and tag != "O":
            causes[tag] = f"{tag[:40]!r} numbers its entity. Write the tags as B-PER and I-PER."
        elif tag not in valid:
            causes[tag] = f"{tag[:40]!r} is not a tag. Tags look like O, B-PER or I-PER."
    return causes


def _of_the_whole_file(
    rows: Sequence[ColumnLine], regular: Sequence[ColumnLine], columns: Columns, tag: int
) -> Iterator[Fault]:
    """Yield the faults that affect the whole file, such as swapped columns or numbers for tags."""

    def tags_in(index: int) -> int:
        return sum(is_plainly_a_tag(row.cells[index]) for row in regular)

    if not regular:
        yield rows[0].line, _row_error(rows[0], columns) or ""
    elif spaced := _with_a_space_in_the_type(rows):
        yield from ((row.line, SPACE_IN_TYPE) for row in spaced)
    elif tags_in(columns.token) > max(tags_in(tag), len(regular) / 2):
        advice = "Set `token_column` and `tag_column` under `reading`, or swap the columns."
        yield regular[0].line, f"the tags are in the first column. {advice}"
    elif clause := _token_that_is_a_clause(regular, columns.token):
        yield clause.line, WHOLE_CLAUSES
    elif len(layers := sorted({*columns.layers, tag})) > 1:
        other = next(index for index in layers if index != tag)
        line = next(row.line for row in regular if row.cells[other] != "O")
        numbers = " and ".join(str(index + 1) for index in layers)
        yield line, f"columns {numbers} hold layers of tags. Choose one with {CHOOSE_A_COLUMN}."
    elif all(row.cells[tag].isdecimal() for row in regular):
        yield regular[0].line, NUMBERS_FOR_TAGS


def _token_that_is_a_clause(rows: Sequence[ColumnLine], column: int) -> ColumnLine | None:
    """Return the first row whose token is a whole clause, if such tokens are typical of the file.

    Only characters of scripts without spaces, such as Chinese, are counted. The result is None
    unless most of those characters are in tokens that are whole clauses.
    """
    tokens = [(row, row.cells[column]) for row in rows if not row.cells[column].isascii()]
    sizes = [(row, token, len(UNSPACED.findall(token))) for row, token in tokens]
    clauses = [
        (row, size)
        for row, token, size in sizes
        if size >= LONGEST_WORD or (size > 1 and CLAUSE_MARKS.intersection(token))
    ]
    is_most = 2 * sum(size for _, size in clauses) > sum(size for _, _, size in sizes)
    return clauses[0][0] if is_most else None


def _with_a_space_in_the_type(rows: Sequence[ColumnLine]) -> list[ColumnLine]:
    """Return the rows whose entity type seems to hold a space, as in `B-Main character`.

    If spaces separate the file's columns, such a row seems to have an extra cell after its tag. A
    row with the tag O has no type, so an extra cell in that row must belong to a real column. If
    there is such an O row, the result is empty.
    """
    spaced = [row for row in rows if "\t" not in row.text and len(row.cells) > 2]
    going_on = [row for row in spaced if not is_plainly_a_tag(row.cells[-1])]
    if any("O" in row.cells[1:] for row in going_on):
        return []
    return [row for row in going_on if any(map(_opens_an_entity_tag, row.cells[1:]))]


def _opens_an_entity_tag(cell: str) -> bool:
    return bool(PREFIXED.fullmatch(cell)) and cell[2:] not in CHUNKS


def _row_error(row: ColumnLine, columns: Columns) -> str | None:
    width = len(row.cells)
    if width > columns.token and len(row.cells[columns.token]) > MAX_TOKEN_CHARACTERS:
        return LONG_TOKEN
    if width == columns.width - 1 and re.search(r"(^|\t) *\t", row.text.rstrip()):
        is_token = not row.text.split("\t")[columns.token].strip()
        return EMPTY_TOKEN if is_token else "a column is empty. Write _ in it."
    if width == 1 and columns.tag is not None:
        advice = "A line holds a token and its tag, separated by a space or a tab."
        return f"{row.cells[0][:40]!r} has no tag. {advice}"
    if width != columns.width:
        advice = "If a token holds a space, separate the columns with tabs."
        return f"{width} columns, where most lines have {columns.width}. {advice}"
    return None
