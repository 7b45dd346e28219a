import platform
from importlib import metadata


def package_versions() -> dict[str, str]:
    installed = {package.name: package.version for package in metadata.distributions()}
    return {"python": platform.python_version(), **dict(sorted(installed.items()))}
