import pytest

from context_ner.corpus.reading import read_corpus
from context_ner.errors import UserError


def write(folder, **files):
    folder.mkdir(exist_ok=True)
    for name, text in files.items():
        (folder / f"{name}.conll").write_text(text)
    return folder


def texts(folder):
    books = read_corpus(folder, join_chapters=True)
    return {book.name: [" ".join(s.tokens) for s in book.sentences] for book in books}


def test_chapters_are_joined_in_numeric_order_and_keep_their_own_sentences(tmp_path):
    chapters = {"chapter_10": "Ten O\n. O\nEnd O\n", "chapter_2": "Two O\n. O\nAnd O\n\nSo O\n"}
    folder = write(tmp_path / "Salt", **chapters, prologue_0="First O\n")
    assert texts(folder) == {"Salt": ["First", "Two . And", "So", "Ten .", "End"]}


def test_each_subfolder_is_a_book(tmp_path):
    write(tmp_path / "Salt", one_1="A O\n", two_2="B O\n")
    write(tmp_path / "Train", whole="C O\n")
    (tmp_path / "notes").mkdir()
    assert texts(tmp_path) == {"Salt": ["A", "B"], "Train": ["C"]}
    with pytest.raises(UserError, match="Subfolders are read only with `join_chapters`"):
        read_corpus(tmp_path)


@pytest.mark.parametrize(
    ("second", "text", "message"),
    [
        ("epilogue", "B O\n", "epilogue.conll: its name has no number"),
        ("part_01", "B O\n", "are numbered alike"),
        ("chapter_2", "B NN O\n", "only some chapters have parts of speech"),
        ("chapter_2", "B O\nC\n", "chapter_2.conll:2: 'C' has no tag"),
    ],
)
def test_chapters_that_cannot_be_joined(tmp_path, second, text, message):
    with pytest.raises(UserError, match=message):
        texts(write(tmp_path, chapter_1="A O\n", **{second: text}))
