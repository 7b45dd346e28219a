"""Lists the versions of Python and of the installed packages."""

import platform
from importlib import metadata


def package_versions() -> dict[str, str]:
    # A package may be on the path twice, as under conda. Python imports the first, so it must win.
    installed = {each.name: each.version for each in reversed([*metadata.distributions()])}
    return {"python": platform.python_version(), **dict(sorted(installed.items()))}
