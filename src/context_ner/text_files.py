"""The one place where a user's file becomes lines."""

import re
from pathlib import Path

from context_ner.errors import UserError

MAX_FILE_MB = 100
LINE_BREAK = re.compile(r"\r*\n|\r")  # str.splitlines would also break inside tokens


def read_lines(path: Path) -> list[str]:
    try:
        if path.stat().st_size > MAX_FILE_MB * 10**6:
            raise UserError(f"{path}: the file is over the limit of {MAX_FILE_MB} MB.")
        return LINE_BREAK.split(path.read_bytes().decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        line = len(LINE_BREAK.split(error.object[: error.start].decode()))
        raise UserError(f"{path}:{line}: the text is not UTF-8. Save it as UTF-8.") from error
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}.") from error
