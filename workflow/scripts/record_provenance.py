from pathlib import Path
from typing import Any

import yaml

from context_ner.files.storage import checksum, folder_checksums, write_text
from context_ner.versions import package_versions


def main(
    downloads: list[Path],
    sentences: list[Path],
    follows: list[Path],
    study: dict[str, Any],
    retrievers: dict[str, str],
    config: Path,
    versions: Path,
    checksums: Path,
) -> None:
    write_text(config, yaml.safe_dump(study, sort_keys=False, default_flow_style=None))
    write_text(versions, yaml.safe_dump(package_versions() | retrievers, sort_keys=False))
    results = checksums.parents[1]
    digests = {
        folder / name: digest
        for folder in downloads
        for name, digest in folder_checksums(folder).items()
    }
    digests |= {file: checksum(file) for file in sentences}
    lines = (f"{digest}  {file.relative_to(results)}\n" for file, digest in digests.items())
    write_text(checksums, "".join(lines))
