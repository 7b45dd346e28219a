from pathlib import Path

from context_ner.files.storage import atomic
from context_ner.runner import keys
from context_ner.runner.job import run_job
from context_ner.study.revisions import NamedModel


def key(
    results: Path, setting: str, source: str, contents: str | dict[str, str], keep_head: bool
) -> Path:
    is_a_folder = isinstance(contents, dict)
    return keys.of_download(
        contents if is_a_folder else NamedModel(results, setting, source).pin(), keep_head
    )


def main(results: Path, setting: str, source: str, keep_head: bool, folder: Path) -> None:
    from context_ner.model.loading import fetch_encoder

    with atomic(folder) as scratch:
        fetch_encoder(NamedModel(results, setting, source).pinned, scratch, keep_head, setting)


if __name__ == "__main__":
    run_job(main, key=key)
