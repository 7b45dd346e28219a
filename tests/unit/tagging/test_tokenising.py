from random import Random

import pytest

from context_ner.errors import UserError
from context_ner.tagging.reading.books import read_book

CLEAN = "Chapter 1\n\n“Go, Mr. Finch!” said Orla\nVell. He didn’t.\n\nRain\n"


@pytest.fixture
def read(tmp_path):
    def read(text, name="book.txt"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        book = read_book(tmp_path / name)
        return [" ".join(book.tokens(s)) for document in book.documents for s in document]

    return read


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (CLEAN, ["Chapter 1", "“ Go , Mr. Finch ! ” said Orla Vell .", "He did n’t .", "Rain"]),
        ('"Go." "No!" Tam\'s dog ran.', ['" Go . "', '" No ! "', "Tam 's dog ran ."]),
        ("Orla—no, Tam--left.--Then I. So", ["Orla — no , Tam -- left . --", "Then I .", "So"]),
        (
            "J. R. O'Shea paid 1,000.50 to _Ann_'s aunt",
            ["J. R. O'Shea paid 1,000.50 to Ann 's aunt"],
        ),
        (
            "MR. COYLE of the U.S.A. waited... and left",
            ["MR. COYLE of the U.S.A. waited ... and left"],
        ),
        ("d'Artagnan met E\u0301owyn's half-sister", ["d'Artagnan met E\u0301owyn 's half-sister"]),
        ("Or\u00adla \u200b sang [SEP]", ["Or\u00adla sang [ SEP ]"]),
        ("« Va ! » Il va. 王走。他来。", ["« Va ! »", "Il va .", "王 走 。", "他 来 。"]),
        ("CHAPTER IV.\nOrla left", ["CHAPTER IV .", "Orla left"]),
        ("Chapter 2: Tam\nOrla woke early.", ["Chapter 2 : Tam", "Orla woke early ."]),
        ("Orla Vell\nTam Reed\nAnn Finch\n", ["Orla Vell", "Tam Reed", "Ann Finch"]),
        ("Robert King\nAnn Finch\nTam Reed", ["Robert King", "Ann Finch", "Tam Reed"]),
        ("ORLA: To No. 4,\nTAM: Why?", ["ORLA : To No. 4 ,", "TAM : Why ?"]),
        ("The guests:\nOrla Vell\nTam Reed", ["The guests : Orla Vell", "Tam Reed"]),
        ("Then Orla\nVell left with Captain\nReed.", ["Then Orla Vell left with Captain Reed ."]),
        (
            "Then Wm. Hale came with Gov. Marsh. They met Edward I. Reed.",
            ["Then Wm. Hale came with Gov. Marsh .", "They met Edward I. Reed ."],
        ),
        ("It was plan B. Then we left.", ["It was plan B.", "Then we left ."]),
        ("In Vell.[2] Tam wrote to Orla² today†.", ["In Vell .", "Tam wrote to Orla today ."]),
        ("*Tam* Reed met Orla [Pg 12] Vell, or ____.", ["Tam Reed met Orla Vell , or ____ ."]),
        ('"O-Orla," said Edward-who ran.', ['" O - Orla , " said Edward - who ran .']),
        ("Kim Mei-ling met Lloyd-Thorne", ["Kim Mei-ling met Lloyd-Thorne"]),
        ("He was in Baker St. Orla was not.", ["He was in Baker St.", "Orla was not ."]),
        ("She ran to Henry St. John at St. Ives.", ["She ran to Henry St. John at St. Ives ."]),
        ("A letter to Orla\u2029Tam read it.", ["A letter to Orla", "Tam read it ."]),
    ],
)
def test_sentences_and_tokens(read, text, expected):
    assert read(text) == expected


def test_where_lines_are_not_wrapped_each_is_a_paragraph(read):
    assert read(f"The Salt Road\n{'On and on ' * 30}\nThe End")[::2] == ["The Salt Road", "The End"]


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", " \t\n  "),
        CLEAN.replace("Mr. ", "Mr.\u00a0"),
        CLEAN.replace("Orla\n", "Orla ").rstrip(),
    ],
)
def test_a_text_as_people_save_it_reads_like_the_clean_one(read, saved):
    assert read(saved) == read(CLEAN)


def test_every_visible_character_is_in_one_token_in_order(read):
    rng = Random(0)
    parts = [*"aÉ9.?!,'’\"“”-—<王 \n", "Mr.", "n't", "'s", "\r\n", "\n\n", "Chapter 1", "e\u0301"]
    for _ in range(300):
        text = "a" + "".join(rng.choices(parts, k=30))
        assert "".join("".join(read(text)).split()) == "".join(text.split())


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("book.conll", "Dr.X\nleft\n\ndon't\n"),
        ("book.conll", "Dr.X NNP\nleft VBD\n\ndon't VB\n"),
        ("train.txt", "# title: Salt\nDr.X B-PER\nleft O\n\ndon't O\n"),
    ],
)
def test_conll_keeps_its_tokens_with_or_without_tags(read, name, text):
    assert read(text, name) == ["Dr.X left", "don't"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"Orla\nsang at the caf\xe9", ":2: the text is not UTF-8"),
        (" \n", ":1: there is no text"),
        pytest.param("Orla\n\n" + "a" * 1001, ":3: a token is over the limit", id="token"),
        ("one, two,\n\nthree, four", ":3: the document is over the limit"),
        ("one two\nthree\n\nfour five six", ":4: the document is over the limit"),
    ],
)
def test_faults_name_the_file_the_line_and_the_cause(read, text, message, monkeypatch):
    monkeypatch.setattr("context_ner.tagging.reading.books.MAX_DOCUMENT_TOKENS", 5)
    with pytest.raises(UserError, match=f"book.txt{message}"):
        read(text)
