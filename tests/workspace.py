"""A folder in which tests run real Snakemake, on a copy of the project that they may edit."""

import atexit
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from functools import cache
from pathlib import Path

import yaml
from snakemake.utils import update_config

from context_ner.bundle import REFERENCE, ROOT

PROJECT_PARTS = [
    "src",
    "workflow",
    "envs",
    "profiles",
    "resources",
    "studies",
    "Snakefile",
    "config.yaml",
]

COSTLY = [
    "download_encoder",
    "download_ner_model",
    "download_ready_model",
    "download_sentence_encoder",
    "embed",
    "ask_model",
    "train",
    "train_on_corpus",
    "predict",
    "predict_with_oracle",
]


@cache
def preloading():
    """Starts preloading/server.py, and returns the folder that sends jobs to it."""
    folder, scratch = Path(__file__).with_name("preloading"), tempfile.mkdtemp()
    address = os.environ["PRELOADING_SOCKET"] = f"{scratch}/socket"
    server = subprocess.Popen(
        [sys.executable, "-P", folder / "server.py", address],
        env={**os.environ, "OMP_NUM_THREADS": "1"},
        stdout=subprocess.PIPE,
    )
    server.stdout.readline()
    atexit.register(shutil.rmtree, scratch)
    atexit.register(server.kill)
    return folder


class Workspace:
    preloads = not os.environ.get("NO_PRELOADING")

    def __init__(self, folder):
        self.folder = folder
        self.project = folder / "project"
        self.results = folder / "results/tiny"

    def install(self, place="project", with_own_results=False):
        self.project = self.folder / place
        self.project.mkdir()
        for part in PROJECT_PARTS:
            if (ROOT / part).is_dir():
                shutil.copytree(ROOT / part, self.project / part)
            else:
                shutil.copy(ROOT / part, self.project)
        (self.project / "results").mkdir()
        if with_own_results:
            untracked = shutil.ignore_patterns(".*")
            shutil.copytree(REFERENCE, self.project / "results/reference", ignore=untracked)
        else:
            (self.project / "results/reference").symlink_to(REFERENCE)

    def copy_to(self, folder):
        return Workspace(shutil.copytree(self.folder, folder, symlinks=True))

    def configure(self, **changes):
        path = self.folder / "config.yaml"
        config = yaml.safe_load(path.read_text()) if path.exists() else {}
        update_config(config, changes)
        path.write_text(yaml.safe_dump(config))

    def edit(self, path, old, new):
        text = (self.folder / path).read_text()
        assert old in text
        (self.folder / path).write_text(text.replace(old, new, 1))

    def start(self, *arguments, display=False, variables=(), **options):
        paths = [self.project / "src", *([preloading()] if self.preloads else [])]
        arguments += () if display else ("--full-output",)
        return subprocess.Popen(
            [sys.executable, "-c", "from context_ner.cli import main; main()", "run", *arguments],
            cwd=self.folder,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(map(str, paths)), **dict(variables)},
            stderr=subprocess.STDOUT,
            text=True,
            **options,
        )

    def run(self, *arguments, succeeds=True, **options):
        # Not a run that is only started, which may be sent signals, or one that is given limits.
        forked = {} if "preexec_fn" in options else {"PRELOADS_SNAKEMAKE": "1"}
        process = self.start(*arguments, variables=forked, stdout=subprocess.PIPE, **options)
        output, _ = process.communicate()
        assert (process.returncode == 0) == succeeds, output
        return output

    def computed(self, *arguments):
        """A real run: the costly rules that did not find their result in the store."""
        output = self.run(*arguments)
        # A job's line may follow one of Snakemake's that is not yet ended.
        ran, found = (
            set(re.findall(rf"\[([^][\n]+)\] {end} in", output)) for end in ("done", "found")
        )
        return {label.split()[0] for label in ran - found} & set(COSTLY)

    def forget_results(self):
        shutil.rmtree(self.results.parent)
        shutil.rmtree(self.folder / ".snakemake")

    def plan(self, *arguments):
        """A dry run: for each rule, the first output of each job, relative to the results."""
        jobs = defaultdict(set)
        pattern = r"rule (\w+):\n(?:    input: .*\n)?    output: results/[^/]+/([^,\n]+)"
        for rule, output in re.findall(pattern, self.run("--dry-run", *arguments)):
            jobs[rule].add(output)
        return dict(jobs)


def store(study, *arguments):
    command = [sys.executable, "-c", "from context_ner.cli import main; main()", "store"]
    return subprocess.check_output([*command, *arguments], cwd=study.folder, text=True)
