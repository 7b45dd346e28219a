"""The aliases file, the network, and putting a book's files in place."""

import errno
import json
import os
from pathlib import Path

import networkx as nx
import pytest
from builders import read_csv, tagged_book

from context_ner.tagging import UserError, apply_aliases, write_outputs
from context_ner.tagging.outputs import WRITERS

BOOK = tagged_book(
    "Chapter 1\n\n{Orla} met {Tam} in {Vell|LOC}. It rained. {Ann} came. It froze. It thawed. "
    "{Orla} left.\n\nChapter 2\n\n{Tam} fed {Flask|ORG}. {Tommy} slept."
)


@pytest.fixture
def aliases(tmp_path):
    write_outputs(BOOK, tmp_path)
    return tmp_path / "story.aliases.csv"


def cast_in(folder):
    return [tuple(row.values()) for row in read_csv(folder / "story.characters.csv")]


def test_characters_meet_within_three_sentences_of_one_chapter():
    edges = {" ".join(sorted(ends)): n for *ends, n in BOOK.network().edges(data="weight")}
    assert edges == {"Orla Tam": 1, "Ann Orla": 1, "Ann Tam": 1, "Tam Tommy": 1}


def test_aliases_merge_rename_add_and_drop_and_then_split_again(aliases, tmp_path):
    drafted, before = aliases.read_bytes(), cast_in(tmp_path)
    edited = "Alias;Character\r\nTam;Tam Reed\r\nTommy; Tam Reed\r\nAnn;\r\nFlask;Flask\r\n;\r\n"
    aliases.write_bytes(edited.encode())
    apply_aliases(aliases)
    assert cast_in(tmp_path) == [
        ("Tam Reed", "Tam; Tommy", "3", "1", "2"),
        ("Orla", "Orla", "2", "1", "1"),
        ("Flask", "Flask", "1", "2", "2"),
    ]
    assert set(nx.read_gexf(tmp_path / "story.gexf")) == {"Tam Reed", "Orla", "Flask"}
    assert aliases.read_bytes() == edited.encode()
    aliases.write_bytes(drafted)
    apply_aliases(aliases)
    assert cast_in(tmp_path) == before


def test_overwriting_keeps_and_applies_edited_aliases(aliases, tmp_path):
    aliases.write_text(edited := "alias,character\nOrla,Miss Finch\n")
    for _ in range(2):
        write_outputs(BOOK, tmp_path, overwrite=True)
        assert (cast_in(tmp_path)[0][0], aliases.read_text()) == ("Miss Finch", edited)


def test_the_header_may_be_sorted_among_the_rows(aliases, tmp_path):
    aliases.write_text("My cast\nOrla,Miss Finch\nalias,character\nTam,Tam\n")
    apply_aliases(aliases)
    assert cast_in(tmp_path)[0][0] == "Miss Finch"


@pytest.mark.parametrize("code", [errno.EACCES, errno.EROFS, errno.ENOSPC])
def test_a_folder_that_cannot_be_written_gets_one_message(aliases, monkeypatch, code):
    def fail(folder, **_):
        raise OSError(code, os.strerror(code), str(folder))

    monkeypatch.setattr(Path, "mkdir", fail)  # the tests may run as root, whom no mode stops
    with pytest.raises(UserError, match=rf"Could not write .*story.book.json: {os.strerror(code)}"):
        apply_aliases(aliases)


def test_a_wrong_row_is_named(aliases, caplog):
    aliases.write_text("alias,character\nOrl,Orla\nTam,Tam\nTam,Ann\n")
    with pytest.raises(UserError, match=r"csv:3 and .*csv:4 give 'Tam' two characters"):
        apply_aliases(aliases)
    assert "csv:2: no name 'Orl'" in caplog.text


def test_an_output_that_the_user_edited_is_not_replaced_unasked(aliases, tmp_path):
    (table := tmp_path / "story.characters.csv").write_text("my notes")
    with pytest.raises(UserError, match=r"characters\.csv was changed"):
        apply_aliases(aliases)
    assert table.read_text() == "my notes"
    apply_aliases(aliases, overwrite=True)
    assert len(cast_in(tmp_path)) == 4


@pytest.mark.parametrize("placed", range(len(WRITERS) + 1))
def test_the_same_call_finishes_a_book_that_was_cut_off(tmp_path, monkeypatch, placed):
    move = Path.replace

    def move_some(path, target):
        if target.parent == tmp_path and len(list(tmp_path.glob("story.*"))) == placed:
            raise KeyboardInterrupt
        return move(path, target)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Path, "replace", move_some)
        write_outputs(BOOK, tmp_path)
    write_outputs(BOOK, tmp_path)
    assert len(list(tmp_path.iterdir())) == len(WRITERS) + 1


def test_hostile_names_stay_text_in_the_tables_and_the_network(tmp_path):
    names = ["=Orla", '<b a="&amp;">', "@Tam"]
    write_outputs(tagged_book(" and ".join(f"{{{name}}}" for name in names)), tmp_path)
    aliases = tmp_path / "story.aliases.csv"
    aliases.write_bytes(aliases.read_bytes() + b"\r\n")
    apply_aliases(aliases)
    guarded = {"'=Orla", names[1], "'@Tam"}
    for table, column in ("names", "name"), ("characters", "aliases"), ("chapters", "character"):
        assert {row[column] for row in read_csv(tmp_path / f"story.{table}.csv")} == guarded
    assert list(nx.read_gexf(tmp_path / "story.gexf")) == names
    lines = (tmp_path / "story.jsonl").read_text().splitlines()
    assert [json.loads(line)["character"] for line in lines] == names
