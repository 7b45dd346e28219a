"""Follows each guide's steps on tiny inputs, and checks the links between the pages."""

import os
import re
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
import yaml
from workspace import preloading

from context_ner.bundle import ROOT
from context_ner.corpus.conll import write_conll

BLOCK = re.compile(r"^ *```(\w*)\n(.*?)^ *```", re.DOTALL | re.MULTILINE)
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]


@pytest.fixture
def folder(tmp_path, trained, tiny_bert, stories):
    """The files that the guides name. A folder with a hub model's name stands in for that model."""
    for name in "dslim/bert-base-NER", "dslim/distilbert-NER":
        shutil.copytree(trained, tmp_path / name)
    shutil.copytree(tiny_bert, tmp_path / "google-bert/bert-base-cased")
    shutil.copytree(ROOT / "resources/demo", tmp_path / "books")
    shutil.copy(ROOT / "resources/the_harbour_light.txt", tmp_path)
    for name, books in {"train": stories[:4], "dev": stories[4:6], "test": stories[6:]}.items():
        write_conll(tmp_path / f"{name}.txt", *books)
    (tmp_path / "new.txt").write_text("Orla left Vell.")
    return tmp_path


@pytest.mark.parametrize(
    ("guide", "first_unread", "result"),
    [
        ("recognizer", "## The command", "entities.jsonl"),
        ("tagging", "## Options", "tagged/the_harbour_light.html"),
        ("walkthrough", "[Method](", "results/other/report.html"),
        ("training", "## What context-ner chooses", "gain.tex"),
        ("correction", "## Correction in other studies", "review/mine/round1.xlsx"),
    ],
)
def test_a_guides_commands_and_python_run(folder, guide, first_unread, result):
    steps, found, _ = (ROOT / f"docs/{guide}.md").read_text().partition(first_unread)
    assert found
    variables = {
        **os.environ,
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": os.pathsep.join(map(str, [ROOT / "src", preloading()])),
        "PRELOADING_SOCKET": os.environ["PRELOADING_SOCKET"],
        "HF_HUB_OFFLINE": "1",
    }
    interpreters = {"sh": ["bash", "-ec"], "python": [sys.executable, "-c"]}
    for language, indented in BLOCK.findall(steps):
        code = textwrap.dedent(indented)
        if language == "yaml":
            config = yaml.safe_load((folder / "config.yaml").read_text()) | yaml.safe_load(code)
            (folder / "config.yaml").write_text(yaml.safe_dump(config))
        elif language in interpreters:
            command = [*interpreters[language], code]
            done = subprocess.run(
                command, cwd=folder, env=variables, capture_output=True, text=True
            )
            assert done.returncode == 0, code + done.stdout + done.stderr
    assert (folder / result).is_file()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_to_a_file_and_a_heading(page):
    def anchors(file):
        headings = re.findall(r"^#+ (.*)", BLOCK.sub("", file.read_text()), re.MULTILINE)
        return {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}

    broken = []
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", BLOCK.sub("", page.read_text())):
        path, _, anchor = link.partition("#")
        target = page.parent / path if path else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append(link)
    assert broken == []
