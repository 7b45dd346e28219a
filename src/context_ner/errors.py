import errno
import os


class UserError(Exception):
    """A fault that the user can mend. It is shown as a message, without a traceback."""


NO_ROOM = [os.strerror(code) for code in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)]


def explain(error: BaseException | None) -> str | None:
    """A message for a fault that is no bug, or None."""
    message = str(error) if isinstance(error, UserError) else None
    # torch, safetensors and tokenizers wrap the system's error in types of their own.
    while error:
        if cause := next((text for text in NO_ROOM if text.lower() in str(error).lower()), None):
            return f"Could not write a file: {cause}. Make room on the disk, then run again."
        if type(error).__name__ == "OutOfMemoryError":
            return (
                "The GPU is out of memory. Let fewer jobs share it, with `--resources gpu=1`, "
                "or lower training.batch_size."
            )
        error = error.__cause__ or error.__context__
    return message
