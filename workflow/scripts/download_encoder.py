from pathlib import Path

from context_ner.files.storage import atomic
from context_ner.runner import keys
from context_ner.runner.job import run_job


def main(source: str, folder: Path, keep_head: bool, setting: str) -> None:
    from context_ner.model.loading import fetch_encoder

    with atomic(folder) as scratch:
        fetch_encoder(source, scratch, keep_head, setting)


if __name__ == "__main__":
    run_job(main, key=keys.of_download)
