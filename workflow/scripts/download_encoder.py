from pathlib import Path

from context_ner.files.storage import atomic
from context_ner.model.loading import fetch_encoder


def main(encoder: str, folder: Path, keep_head: bool = False) -> None:
    with atomic(folder) as scratch:
        fetch_encoder(encoder, scratch, keep_head)
