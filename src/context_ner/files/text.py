"""Decodes a user's files as text, and sets the limits on their size."""

import os
import re
from pathlib import Path

from context_ner.errors import UserError

AnyPath = str | os.PathLike[str]

MAX_FILE_MB = 100
MAX_DOCUMENT_TOKENS = 3_000_000  # War and Peace has about 700,000.
MAX_TOKEN_CHARACTERS = 1000
LONG_DOCUMENT = f"the document is over the limit of {MAX_DOCUMENT_TOKENS:,} tokens. Split it."
LONG_TOKEN = (
    f"a token is over the limit of {MAX_TOKEN_CHARACTERS:,} characters. Split or delete it."
)

# str.splitlines is not used, because it also splits at characters that may occur inside a token,
# such as a form feed.
LINE_BREAK = re.compile(r"\r*\n|\r")


def read_text(path: Path) -> str:
    """Return a UTF-8 file's text, with its line endings unchanged and without a byte-order mark."""
    try:
        if path.stat().st_size > MAX_FILE_MB * 10**6:
            raise UserError(f"{path}: the file is over the limit of {MAX_FILE_MB} MB. Split it.")
        return decode_text(path.read_bytes(), str(path))
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}.") from error


def decode_text(data: bytes, source: str, first_line: int = 1) -> str:
    """Decode UTF-8 bytes, or raise a UserError that names the line that is not UTF-8.

    In that message, `source` is the name of the input, and `first_line` is the number of the line
    on which `data` starts.
    """
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise _not_utf8(source, first_line, error.object[: error.start].decode()) from error
    if "\0" in text:
        # UTF-16 without a byte-order mark can decode as UTF-8 without an error, but the result then
        # contains NUL characters.
        raise _not_utf8(source, first_line, text.partition("\0")[0])
    return text


def read_lines(path: Path) -> list[str]:
    return LINE_BREAK.split(read_text(path))


def line_after(text: str) -> int:
    """Given the text of a file up to some position, return the line number of that position."""
    return len(LINE_BREAK.split(text))


def _not_utf8(source: str, first_line: int, good_part: str) -> UserError:
    line = first_line - 1 + line_after(good_part)
    return UserError(f"{source}:{line}: the text is not UTF-8. Save it as UTF-8.")
