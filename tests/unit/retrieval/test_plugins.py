import re
import sys
from pathlib import Path

import pytest
from builders import document

from context_ner.errors import UserError
from context_ner.retrieval.plugins import check_plugin, import_unchanged, plugin_version
from context_ner.retrieval.rankings import retrieve

BOOK = document("Orla/B-PER sang", "Tam left", "Rain")


@pytest.fixture
def rank(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def with_body(body, name="mine:rank", run=0):
        (tmp_path / "mine.py").write_text(f"import numpy\ndef rank(sentences, rng):\n    {body}\n")
        return retrieve([BOOK], name, seed=0, run=run)["book"]

    yield with_body
    sys.modules.pop("mine", None)


def test_a_retriever_gets_tokens_and_no_tags(rank):
    body = "assert sentences[0] == ['Orla', 'sang']; yield from (numpy.array([2, 1]), range(1), [])"
    assert rank(body) == [[2, 1], [0], []]


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("pass", "mine:rank returned nothing"),
        ("return [[1]]", "gave 1 lists for a document of 3 sentences"),
        ("return [[], [], [], []]", "gave more lists"),
        ("return [1, 2, 0]", "for sentence 0, gave no list of whole numbers"),
        ("return [[0.5], [], []]", "gave no list of whole numbers"),
        ("return [[-1], [], []]", "gave -1, but the sentences are 0 to 2"),
        ("return [[], [1], []]", "for sentence 1, gave the sentence itself"),
        ("return [[1, 1], [], []]", "gave 1 twice"),
    ],
)
def test_a_faulty_ranking_is_refused(rank, body, message):
    with pytest.raises(UserError, match=re.escape(message)):
        rank(body)


def test_a_misspelt_function(rank):
    with pytest.raises(UserError, match=r"mine\.py has no function rnak"):
        rank("pass", "mine:rnak")


@pytest.mark.parametrize(
    ("arguments", "parameters", "message"),
    [
        ("sentences", {}, "must take two arguments"),
        ("sentences, rng, width", {}, "missing a required argument: 'width'"),
        ("sentences, rng, *, width=2", {"widht": 3}, "unexpected keyword argument 'widht'"),
        ("sentences, rng, model", {"model": "x"}, "gets `model` from the study"),
    ],
)
def test_other_arguments_are_refused_without_importing(rank, arguments, parameters, message):
    Path("mine.py").write_text(f"raise SystemExit\ndef rank({arguments}): pass")
    with pytest.raises(UserError, match=message):
        check_plugin("mine:rank", parameters)


def test_an_argument_with_its_own_default_is_left_alone(rank):
    Path("mine.py").write_text(
        "def other(text, seeded, document, model='mine', n=0):\n"
        "    return [[n]] * (document + model == 'bookmine') + [[], []]"
    )
    assert retrieve([BOOK], "mine:other", 0, 0, {"n": 2})["book"] == [[2], [], []]


def test_the_version_follows_what_it_imports_from_the_working_folder(rank):
    Path("mine.py").write_text("def rank(a, b):\n    from tools.near import width")
    Path("tools").mkdir()
    Path("tools/near.py").write_text("from . import sizes")
    versions = set()
    for width in (1, 2, 1):
        Path("tools/sizes.py").write_text(f"WIDTH = {width}")
        versions.add(plugin_version("mine:rank"))
    assert len(versions) == 2


def test_a_retriever_that_was_edited_after_the_run_started_is_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (file := tmp_path / "edited.py").write_text("def rank(sentences, rng): return []")
    version = plugin_version("edited:rank")
    import_unchanged("edited:rank", version)
    file.write_text("def rank(sentences, rng): return [[]]")
    with pytest.raises(UserError, match="was edited after the run started"):
        import_unchanged("edited:rank", version)
