# How a rule calls its script.
import shlex
import sys
from functools import cache

from snakemake.settings.types import DeploymentMethod

from context_ner.bundle import PACKAGE
from context_ner.runner.display import LogHandler
from context_ner.runner.fingerprint import fingerprint

# Snakemake compares the params `logic` and `settings` with the last run's. It does not compare
# `script`, because that is computed from `input`; so the paths of Python and of the package go
# there, and a reinstall reruns nothing.


def uses_conda():
    return DeploymentMethod.CONDA in workflow.deployment_settings.deployment_method


def script_path(name):
    return Path(workflow.basedir, "workflow", "scripts", f"{name}.py")


def script(name, untracked=lambda wildcards: {}, **constant):
    """The command that calls a script's main() with the job's named files and these arguments."""

    def command(wildcards, input, output):
        python = "python" if uses_conda() else sys.executable
        label = " ".join([name, *(f"{key}={value}" for key, value in wildcards.items())])
        arguments = [
            dict(input.items()),
            {**dict(output.items()), **untracked(wildcards), **constant},
        ]
        request = [script_path(name), label, *(json.dumps(each, default=str) for each in arguments)]
        launch = shlex.join([python, "-P", str(PACKAGE / "launch.py")])
        # With the progress display, a job's output goes only to its log.
        quiet = "exec >/dev/null; " if LogHandler.active else ""
        define = f"job() {{ printf '%s\\n' \"$@\" | {launch}; }}"
        return f"{quiet}{define}; job {shlex.join(map(str, request))}"

    return command


def settings(arguments=lambda wildcards: {}, **constant):
    """More arguments for main(), as one value, because Snakemake compares params without names."""
    return lambda wildcards: json.dumps({**constant, **arguments(wildcards)}, sort_keys=True)


@cache
def logic(name, heuristic=None):
    only = dict.fromkeys(["HEURISTICS", "GUIDES"], heuristic) if heuristic else None
    return fingerprint(script_path(name), only)
