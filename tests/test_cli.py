import json
import sys

import pytest

from context_ner.bundle import ROOT
from context_ner.cli import main


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["context-ner", *arguments])
        main()
        return capsys.readouterr().out

    return command


def test_check_counts(command, tmp_path):
    (tmp_path / "book.conll").write_text("Orla B-PER\n. O\nVell B-LOC\nTam B-PER\n")
    assert json.loads(command("check", "book.conll", "--json")) == {
        "documents": 1,
        "sentences": 2,
        "tokens": 4,
        "entities": {"PER": 2, "LOC": 1},
    }
    assert command("check", ".").splitlines()[-2:] == ["tokens: 4", "entities: PER 2, LOC 1"]


def test_check_fails_with_a_message(command, tmp_path):
    (tmp_path / "book.conll").write_text("Orla B-PER\nsang\n")
    with pytest.raises(SystemExit, match=r"book\.conll:2: 'sang' has no tag"):
        command("check", "book.conll")


def test_init_writes_a_config_and_never_overwrites_one(command, tmp_path):
    command("init")
    with pytest.raises(SystemExit, match="exists already"):
        command("init", "laptop")
    assert (tmp_path / "config.yaml").read_text() == (ROOT / "config.yaml").read_text()
