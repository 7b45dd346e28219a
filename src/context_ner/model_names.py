"""How a setting names a model: a folder, a name on the hub, or `name@revision`."""

from pathlib import Path


def name_and_revision(source: str) -> tuple[str, str | None]:
    folder = Path(source).expanduser()
    if folder.exists():
        return str(folder), None
    name, _, revision = source.partition("@")
    return name, revision or None
