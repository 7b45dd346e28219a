"""The aliases file, the network, and putting a book's files in place."""

import errno
import json
import os
import shutil
from pathlib import Path

import networkx as nx
import pytest
from builders import read_csv, tagged_book

from context_ner.bundle import ROOT
from context_ner.tagging import UserError, apply_aliases, write_outputs
from context_ner.tagging.index import write_index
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
    assert "Flask\tB-PER" in (tmp_path / "story.conll").read_text()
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
    (tmp_path / "story.ties.csv").write_text("more notes")
    with pytest.raises(UserError, match=r"characters\.csv was changed") as refusal:
        apply_aliases(aliases)
    assert "ties.csv was changed" in str(refusal.value)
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


def test_a_control_character_leaves_the_network_well_formed(tmp_path):
    write_outputs(tagged_book("{Jo\x1bnas} met {Orla}."), tmp_path)
    assert list(nx.read_gexf(tmp_path / "story.gexf").edges) == [("Jo\ufffdnas", "Orla")]


def test_ties_by_chapter_are_in_a_table_and_in_the_network(aliases, tmp_path):
    assert [tuple(row.values()) for row in read_csv(tmp_path / "story.ties.csv")] == [
        *(("1", "Chapter 1", *pair.split(), "1") for pair in ("Orla Tam", "Ann Orla", "Ann Tam")),
        ("2", "Chapter 2", "Tam", "Tommy", "1"),
    ]
    graph = nx.read_gexf(tmp_path / "story.gexf")
    assert (graph.graph["mode"], graph.nodes["Tam"]["spells"]) == ("dynamic", [(1, 1), (2, 2)])
    tie = graph.edges["Tam", "Tommy"]
    assert (tie["weight"], tie["weight_in_chapter"], tie["spells"]) == (1, [(1, 2, 2)], [(2, 2)])
    assert BOOK.ties_frame().shape == (4, 4)


def test_a_name_that_is_added_for_one_chapter_is_no_mention_in_another(tmp_path):
    book = tagged_book("Chapter 1\n\nTwo days passed.\n\nChapter 2\n\nTwo bowed to {Orla}.")
    aliases = tmp_path / "aliases.csv"
    aliases.write_text("alias,character,first_chapter,last_chapter\nTwo,Two,2,2\nOrla,Orla,,\n")
    found = [(m.text, m.chapter) for m in book.with_aliases(aliases).mentions]
    assert found == [("Two", 2), ("Orla", 2)]


def test_aliases_add_a_name_that_the_model_missed_and_take_it_out_again(tmp_path):
    text = "{Orla} met the\nDuchess. The {Duchess|ORG} left with the duchess and the {Duchess Ann}."
    write_outputs(tagged_book(text), tmp_path)
    drafted, before = (aliases := tmp_path / "story.aliases.csv").read_bytes(), cast_in(tmp_path)
    aliases.write_bytes(drafted + b"the Duchess,The Duchess\r\n")
    for _ in range(2):
        apply_aliases(aliases)
        assert cast_in(tmp_path) == [("The Duchess", "the Duchess", "2", "0", "0"), *before]
    assert "The\tB-PER\nDuchess\tI-PER" in (tmp_path / "story.conll").read_text()
    aliases.write_bytes(drafted)
    apply_aliases(aliases)
    assert cast_in(tmp_path) == before
    assert "The\tO\nDuchess\tB-ORG" in (tmp_path / "story.conll").read_text()


def test_a_name_stands_for_different_characters_in_different_chapters(aliases, tmp_path):
    header = "alias,character,first_chapter,last_chapter\n"
    aliases.write_text(f"{header}Tam,Tommy,2,\nTam,Old Tam,,\n")
    apply_aliases(aliases)
    assert {("Tommy", "Tam; Tommy", "2", "2", "2"), ("Old Tam", "Tam", "1", "1", "1")} < {
        *cast_in(tmp_path)
    }
    for rows, message in (
        ("Tam,A,1,2\nTam,B,2,", r"csv:2 and .*csv:3 give 'Tam' two characters in chapter 2"),
        ("Tam,A,1-2,", r"csv:2: first_chapter is '1-2'. Give one number, from 0 to 2"),
        ("Tam,A,2,1", "csv:2: first_chapter is after last_chapter"),
    ):
        aliases.write_text(header + rows)
        with pytest.raises(UserError, match=message):
            apply_aliases(aliases)


def test_two_ways_to_write_an_accent_or_an_apostrophe_give_one_character(aliases, tmp_path):
    aliases.write_text("alias,character\nTam,José O’Shea\nTommy,Jose\u0301 O'Shea\n")
    apply_aliases(aliases)
    assert cast_in(tmp_path)[0][:3] == ("José O’Shea", "Tam; Tommy", "3")


def test_names_on_a_title_page_or_after_the_end_are_no_characters():
    story = "".join(f"Chapter {n}\n\n{{Orla}} left. {'It rained. ' * 99}\n\n" for n in (1, 2))
    book = tagged_book(f"{{Orla}}\n\nBy {{Ann Finch}}\n\n{story}THE END\n\nSold by {{Tam Reed}}.")
    assert [(each.name, each.mentions) for each in book.characters] == [("Orla", 2)]
    assert len(tagged_book(f"{{Tam}} woke. {'It froze. ' * 30}\n\n{story}").characters) == 2


def test_several_books_get_one_table_and_one_page_that_replace_no_users_file(aliases, tmp_path):
    assert write_index(tmp_path) is None
    write_outputs(tagged_book("{=Ann} left.", title="b#1 <i>"), tmp_path)
    (tmp_path / "index.html").write_text("mine")
    write_index(tmp_path)
    aliases.write_text("alias,character\nOrla,Miss Finch\n")
    apply_aliases(aliases)
    rows = [(row["book"], row["name"]) for row in read_csv(tmp_path / "books.csv")]
    assert rows[:2] == [("b#1 <i>", "'=Ann"), ("story", "Miss Finch")]
    assert (tmp_path / "index.html").read_text() == "mine"
    page = (tmp_path / "index-2.html").read_text()
    assert '<a href="b%231%20%3Ci%3E.html?from=index-2.html">b#1 &lt;i&gt;' in page
    assert not (tmp_path / "index-3.html").exists()


def test_a_book_that_an_earlier_release_tagged_opens_whole(tmp_path):
    shutil.copytree(ROOT / "tests/released/book", tmp_path, dirs_exist_ok=True)
    tables = [
        tmp_path / f"story.{name}" for name in ("jsonl", "conll", "characters.csv", "chapters.csv")
    ]
    before = [table.read_bytes() for table in tables]
    apply_aliases(tmp_path / "story.aliases.csv")
    assert [table.read_bytes() for table in tables] == before
    assert len(read_csv(tmp_path / "story.ties.csv")) == 4


def test_cast_replaces_no_file_that_the_books_release_did_not_write(tmp_path):
    shutil.copytree(ROOT / "tests/released/book", tmp_path, dirs_exist_ok=True)
    (tmp_path / "story.ties.csv").write_text("mine")
    with pytest.raises(UserError, match="did not write it"):
        apply_aliases(tmp_path / "story.aliases.csv", overwrite=True)
    assert (tmp_path / "story.ties.csv").read_text() == "mine"
