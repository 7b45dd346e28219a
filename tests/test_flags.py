import csv

from builders import document
from context_ner.characters import name_variants, read_character_list
from context_ner.flag_table import write_flag_table
from context_ner.flags import find_flags

from context_ner.correction import apply_flags

NAMES = name_variants([("Mr", "Sherlock", "Holmes")])


def flagged(text, names=NAMES):
    book = document(text)
    tokens = book.sentences[0].tokens
    return [(f.rule, " ".join(tokens[f.start : f.end])) for f in find_flags(book, names)]


def test_variants_are_found_longest_first_and_a_bare_title_never():
    assert flagged("Holmes met Mr. Holmes and Mr Brown and Sherlock/B-PER") == [
        ("untagged_character", "Holmes"),
        ("untagged_character", "Mr. Holmes"),
    ]


def test_persons_off_the_list_or_without_a_capital():
    assert flagged("Watson/B-PER and the cook/B-PER in london/B-LOC") == [
        ("unlisted_person", "Watson"),
        ("unlisted_person", "cook"),
        ("uncapitalised_person", "cook"),
    ]


def test_without_a_list_nobody_is_unlisted():
    assert flagged("Watson/B-PER", names=set()) == []


def test_a_list_as_people_type_it(tmp_path):
    path = tmp_path / "book.characters"
    path.write_bytes("\ufeffal’Meara \r\n\r\nal’Meara\r\n".encode())
    names = name_variants(read_character_list(path))
    assert flagged("al'Meara spoke", names) == [("untagged_character", "al'Meara")]


def test_an_applied_flag_leaves_its_neighbour_apart():
    book = document("Mr Holmes Sherlock/I-PER left")
    corrected = apply_flags(book, find_flags(book, NAMES))
    assert corrected.sentences[0].tags == ("B-PER", "I-PER", "B-PER", "O")


def test_no_cell_of_the_table_is_a_formula(tmp_path):
    book = document("=Orla/B-PER -- yes")
    write_flag_table(tmp_path / "flags.csv", find_flags(book, NAMES), [book])
    [row] = csv.DictReader((tmp_path / "flags.csv").read_text("utf-8-sig").splitlines())
    assert (row["mention"], row["after"]) == ("'=Orla", "'-- yes")
