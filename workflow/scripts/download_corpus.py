import shutil
from pathlib import Path

from context_ner.download import download_files
from context_ner.sources import DEKKER, dekker_checksums, local_files
from context_ner.storage import atomic


def main(corpus: str, mirror: str | None, folder: Path) -> None:
    with atomic(folder) as scratch:
        scratch.mkdir()
        if corpus == DEKKER:
            download_files(dekker_checksums(), scratch, mirror)
        else:
            for name, file in local_files(corpus).items():
                shutil.copyfile(file, scratch / name)
