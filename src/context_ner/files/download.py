"""Downloads files from GitHub or from a mirror, and verifies their checksums."""

import shutil
from collections.abc import Mapping
from pathlib import Path, PurePosixPath

import pooch

from context_ner.errors import UserError
from context_ner.progress import Progress

HOST = "https://raw.githubusercontent.com"
RETRIES = 2


def download_files(checksums: Mapping[str, str | None], folder: Path, mirror: str | None) -> None:
    """Download files into `folder`.

    `checksums` maps each file's path under HOST to the file's expected checksum. A file whose
    checksum is None is not verified. `mirror` is a folder or URL to use in place of HOST.
    """
    base = (mirror or HOST).rstrip("/")
    is_url = base.startswith(("http://", "https://"))
    urls = {PurePosixPath(path).name: f"{base}/{path}" for path in checksums}
    registry = {PurePosixPath(path).name: digest for path, digest in checksums.items()}
    store = pooch.Pooch(folder, base, registry, urls, retry_if_failed=RETRIES if is_url else 0)
    pooch.get_logger().setLevel("WARNING")
    progress = Progress("downloading", len(urls))
    for name, url in urls.items():
        try:
            store.fetch(name, downloader=None if is_url else _copy)
        except (OSError, ValueError) as error:
            cause = "its checksum is not the pinned one" if type(error) is ValueError else error
            raise UserError(
                f"Could not download {url}: {cause}.\n"
                "Set `mirror` in the config, or CONTEXT_NER_MIRROR, to a folder or URL that "
                f"holds OWNER/REPO/COMMIT/PATH as {HOST} serves it."
            ) from error
        progress.advance()


def _copy(source: str, target: str, _store: object) -> None:
    """Copy a file from a mirror that is a local folder.

    The download library, pooch, calls this function in place of its own downloader.
    """
    shutil.copyfile(Path(source.removeprefix("file://")).expanduser(), target)
