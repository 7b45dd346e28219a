"""Lists the versions of Python and of the installed packages."""

import platform
from importlib import metadata


def package_versions() -> dict[str, str]:
    # A package may be on sys.path twice, as happens under conda. Python imports the first copy. The
    # list is reversed so that the dict ends up with the version of that copy.
    installed = {each.name: each.version for each in reversed([*metadata.distributions()])}
    return {"python": platform.python_version(), **dict(sorted(installed.items()))}
