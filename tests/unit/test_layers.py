"""The library's layout: each package imports only from those before it."""

import ast

import pytest

from context_ner.bundle import PACKAGE

LAYERS = [
    "files",
    "corpus",
    "retrieval",
    "prediction",
    "names",
    "correction",
    "model",
    "experiments",
    "study",
    "evaluation",
    "recognizer",
    "report",
    "tagging",
    "steps",
    "runner",
    "migration",
    "cli",
]
ONLY_IN = {
    "torch": "model",
    "transformers": "model",
    "matplotlib": "report/figures",
    "seaborn": "report/figures",
}
MODULES = sorted(PACKAGE.rglob("*.py"))


def imports_of(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (name.name.split(".") for name in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{file} has a relative import"
            yield from ([*node.module.split("."), name.name] for name in node.names)


def height(name):
    return LAYERS.index(name) if name in LAYERS else -1


def test_the_top_level_shows_the_stages():
    assert {file.parent.name for file in PACKAGE.glob("*/__init__.py")} == set(LAYERS)
    assert len(list(PACKAGE.glob("*.py"))) <= 10


def test_no_package_imports_from_a_later_one():
    upward = [
        f"{file.relative_to(PACKAGE)} imports {'.'.join(names)}"
        for file in MODULES
        for names in imports_of(file)
        if names[0] == "context_ner"
        and file != PACKAGE / "__init__.py"  # it hands out the public names
        and height(names[1]) > height(file.relative_to(PACKAGE).parts[0])
    ]
    assert upward == []


@pytest.mark.parametrize(("library", "package"), ONLY_IN.items())
def test_a_heavy_library_stays_in_its_package(library, package):
    users = [file for file in MODULES if any(names[0] == library for names in imports_of(file))]
    assert users
    assert [file for file in users if not file.is_relative_to(PACKAGE / package)] == []


@pytest.mark.parametrize(
    ("package", "other"),
    [("tagging", "report"), ("model", "correction"), ("recognizer", "snakemake")],
)
def test_a_package_does_without(package, other):
    files = (PACKAGE / package).rglob("*.py")
    assert [file for file in files if any(other in names[:2] for names in imports_of(file))] == []
