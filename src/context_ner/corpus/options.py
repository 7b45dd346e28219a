from dataclasses import dataclass


@dataclass(frozen=True)
class Reading:
    """What a user says about their files, where the files do not. config.yaml explains each."""

    token_column: str | None = None
    tag_column: str | None = None
    tag_names: tuple[str, ...] = ()
    split_sentences: bool = False


DEFAULT_READING = Reading()
