import platform
from importlib import metadata


def package_versions() -> dict[str, str]:
    # Of two on the path, as under conda, the first is the one that is imported.
    installed = {each.name: each.version for each in reversed([*metadata.distributions()])}
    return {"python": platform.python_version(), **dict(sorted(installed.items()))}
