import json
import re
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


def test_check_tells_every_fault_of_every_file(command, tmp_path):
    (tmp_path / "a.conll").write_text("Orla B-PER\n" + "sang\nto 0\nPort Vell B-LOC\n. O\n" * 5)
    (tmp_path / "b.conll").write_bytes(b"Orla B-PER\ncaf\xe9 O\n")
    (tmp_path / "b.characters").write_text("Orla\nFinch, Tam\nPike; Arden\n")
    with pytest.raises(SystemExit) as stop:
        command("check", ".")
    places = [f"a.conll:{line}" for line in range(2, 22) if line % 4 != 1]
    places += ["b.conll:2", "b.characters:2", "b.characters:3"]
    assert re.findall(r"\w\.\w+:\d+", str(stop.value)) == places


def test_check_warns_of_what_would_spoil_a_study(tmp_path, capsys, monkeypatch):
    texts = {"a": "Orla B-PER\n’s O\n", "b": "Orla B-PER\n's O\n", "c": "Tam B-PER\nVell B-LOC\n"}
    for name, text in texts.items():
        (tmp_path / f"{name}.conll").write_text(text)
    monkeypatch.setattr(sys, "argv", ["context-ner", "check", str(tmp_path)])
    main()
    same, rare = capsys.readouterr().err.splitlines()
    assert "a and b are the same text" in same
    assert "LOC is in only one document" in rare


def test_check_takes_the_options_for_reading(command, tmp_path):
    (tmp_path / "book.tsv").write_text("WORD\tA\tB\nOrla\t1\t0\n")
    output = command("check", ".", "--tag-column", "A", "--tag-names", "O", "B-PER")
    assert "entities: PER 1" in output


def test_init_writes_a_config_and_never_overwrites_one(command, tmp_path):
    command("init")
    with pytest.raises(SystemExit, match="exists already"):
        command("init", "light")
    assert (tmp_path / "config.yaml").read_text() == (ROOT / "config.yaml").read_text()
