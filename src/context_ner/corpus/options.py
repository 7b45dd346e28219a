"""Defines the user's options for reading a corpus."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reading:
    """The options for files whose layout cannot be detected. config.yaml explains each one."""

    token_column: str | None = None
    tag_column: str | None = None
    tag_names: tuple[str, ...] = ()
    split_sentences: bool = False


DEFAULT_READING = Reading()
