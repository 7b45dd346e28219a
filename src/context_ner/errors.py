"""Errors that the user can fix, and plain messages for failures of the disk or the GPU."""

import errno
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn


class UserError(Exception):
    """An error that the user can fix. It is shown as a message, without a traceback."""


class Problems(UserError):
    """Several errors in a corpus, which are reported together.

    The message shows only the first few errors. The attribute `lines` holds all of them.
    """

    SHOWN = 10

    def __init__(self, lines: Sequence[str]) -> None:
        self.lines = lines
        more = len(lines) - self.SHOWN
        rest = (
            [f"There are {more} more errors. `context-ner check` lists them."] if more > 0 else []
        )
        super().__init__("\n".join([*lines[: self.SHOWN], *rest]))


def lines_of(error: UserError) -> Sequence[str]:
    """Return one message for each problem that `error` reports."""
    return error.lines if isinstance(error, Problems) else [str(error)]


@contextmanager
def stopping_at_a_user_error() -> Iterator[None]:
    """If the `with` block raises a UserError, print its message and exit with status 1."""
    try:
        yield
    except UserError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(1)


def refuse(message: str) -> NoReturn:
    """Print an error and end the process at once.

    The input functions of Snakemake rules call this function instead of raising an exception,
    because Snakemake would catch the exception.
    """
    print(f"Error: {message}", file=sys.stderr, flush=True)
    os._exit(1)


def warn(*messages: str) -> None:
    for message in messages:
        print(f"Warning: {message}", file=sys.stderr)


NO_ROOM = [os.strerror(code) for code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)]
UNWRITABLE = (errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOTDIR)
NO_GPU_MEMORY = ["CUDA out of memory", "CUDA error: out of memory", "CUBLAS_STATUS_ALLOC_FAILED"]
OLD_GPU_ADVICE = "For an older card or driver, install torch's cu126 build from pytorch.org."


class CannotWrite(UserError):
    """A file could not be written, because the disk is full or the folder is not writable."""

    def __init__(self, target: object, cause: str) -> None:
        advice = "Make room on the disk" if cause in NO_ROOM else "Make its folder writable"
        super().__init__(f"Could not write {target}: {cause}. {advice}, then run again.")
        self.cause = cause


@contextmanager
def writing(path: Path) -> Iterator[None]:
    """Turn a disk error in the `with` block into a `CannotWrite` error that names `path`.

    The operating system's error would not help the user, because it names either a temporary file
    or no file at all.
    """
    try:
        yield
    except CannotWrite as error:
        raise CannotWrite(path, error.cause) from error
    except Exception as error:
        cause = _lack_of_room(error)
        if isinstance(error, OSError) and error.errno in UNWRITABLE:
            is_ours = Path(error.filename or path).is_relative_to(path.parent)
            cause = error.strerror if is_ours else None
        if cause:
            raise CannotWrite(path, cause) from error
        raise


def _lack_of_room(error: BaseException | None) -> str | None:
    """Return the operating system's message if a lack of disk space caused `error`, or else None.

    The chain of exceptions that led to `error` is searched too, because torch, safetensors and
    tokenizers wrap the operating system's error in their own exception types.
    """
    if not error:
        return None
    cause = next((text for text in NO_ROOM if text.lower() in str(error).lower()), None)
    return cause or _lack_of_room(error.__cause__ or error.__context__)


def explain(error: BaseException | None) -> str | None:
    """Return a message that tells the user what to do about `error`.

    Return None if the error is of no known kind, and so may be a bug in context-ner.
    """
    if isinstance(error, KeyboardInterrupt):
        return "It was interrupted. To carry on, run the same command again."
    message = str(error) if isinstance(error, UserError) else None
    if not isinstance(error, CannotWrite) and (cause := _lack_of_room(error)):
        return str(CannotWrite(getattr(error, "filename", None) or "a file", cause))
    if isinstance(error, PermissionError) and error.filename:
        return f"{error.filename}: {error.strerror}. Check its permissions, then run again."
    while error:
        if any(text in str(error) for text in NO_GPU_MEMORY):
            return (
                "The GPU is out of memory. Lower training.batch_size or, if jobs share the card, "
                "run fewer at once with `--resources gpu=N`."
            )
        if "no kernel image" in str(error):
            return (
                f"This torch has no code for the GPU, as with a V100 or older. {OLD_GPU_ADVICE} "
                "To use the CPU, set CUDA_VISIBLE_DEVICES to nothing."
            )
        error = error.__cause__ or error.__context__
    return message
