import errno
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NoReturn


class UserError(Exception):
    """An error that the user can fix. It is shown as a message, without a traceback."""


class Problems(UserError):
    """Several errors of a corpus. The message has the first few, and `lines` has them all."""

    SHOWN = 10

    def __init__(self, lines: Sequence[str]) -> None:
        self.lines = lines
        more = len(lines) - self.SHOWN
        rest = [f"There are {more} more. `context-ner check` lists them."] if more > 0 else []
        super().__init__("\n".join([*lines[: self.SHOWN], *rest]))


def lines_of(error: UserError) -> Sequence[str]:
    return error.lines if isinstance(error, Problems) else [str(error)]


@contextmanager
def stopping_at_a_user_error() -> Iterator[None]:
    try:
        yield
    except UserError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(1)


def refuse(message: str) -> NoReturn:
    """For an input function, whose exceptions Snakemake would catch."""
    print(f"Error: {message}", file=sys.stderr, flush=True)
    os._exit(1)


def warn(*messages: str) -> None:
    for message in messages:
        print(f"Warning: {message}", file=sys.stderr)


NO_ROOM = [os.strerror(code) for code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)]
NO_GPU_MEMORY = ["CUDA out of memory", "CUDA error: out of memory", "CUBLAS_STATUS_ALLOC_FAILED"]
OLD_GPU_ADVICE = "For an older card or driver, install torch's cu126 build from pytorch.org."


def explain(error: BaseException | None) -> str | None:
    """A message for an error that is no bug, or None."""
    if isinstance(error, KeyboardInterrupt):
        return "It was interrupted. To carry on, run the same command again."
    message = str(error) if isinstance(error, UserError) else None
    # torch, safetensors and tokenizers wrap the system's error in types of their own.
    while error:
        if cause := next((text for text in NO_ROOM if text.lower() in str(error).lower()), None):
            return f"Could not write a file: {cause}. Make room on the disk, then run again."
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
