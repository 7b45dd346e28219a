import pytest

from context_ner.errors import UserError
from context_ner.files.storage import Format, atomic, check_seal
from context_ner.files.tables import read_table

NUMBERS = Format("numbers", 1, list[int])


def test_a_failed_write_leaves_the_old_file_and_no_litter(tmp_path):
    NUMBERS.write(tmp_path / "numbers.json", [1])
    with pytest.raises(OSError, match="full"), atomic(tmp_path / "numbers.json") as scratch:
        scratch.write_text("half")
        raise OSError("disk full")
    assert [NUMBERS.read(file) for file in tmp_path.iterdir()] == [[1]]


def test_a_later_format_is_refused(tmp_path):
    Format("numbers", 2, list[int]).write(tmp_path / "numbers.json", [1])
    with pytest.raises(UserError, match="format 2"):
        NUMBERS.read(tmp_path / "numbers.json")


def test_a_damaged_file_is_named(tmp_path):
    (tmp_path / "numbers.json").write_text('{"format": "numb')
    with pytest.raises(UserError, match=r"numbers\.json: the file is damaged"):
        NUMBERS.read(tmp_path / "numbers.json")


def test_what_a_killed_write_left_is_cleared(tmp_path):
    (tmp_path / ".partial-numbers.json").mkdir()
    (tmp_path / ".partial-numbers.json/numbers.json").write_text("half")
    NUMBERS.write(tmp_path / "numbers.json", [1])
    assert [file.name for file in tmp_path.iterdir()] == ["numbers.json"]


@pytest.mark.parametrize(
    "harm",
    [
        lambda folder: (folder / "weights").write_bytes(b"\0\0\0"),
        lambda folder: (folder / "weights").unlink(),
        lambda folder: (folder / ".checksums.json").write_text(""),
    ],
)
def test_a_changed_folder_is_named(tmp_path, harm):
    with atomic(tmp_path / "model") as scratch:
        scratch.mkdir()
        (scratch / "weights").write_bytes(b"abc")
    check_seal(tmp_path / "model")
    harm(tmp_path / "model")
    with pytest.raises(UserError, match=r"Delete the folder .*model and run again"):
        check_seal(tmp_path / "model")


def test_a_file_added_to_a_folder_is_named(tmp_path):
    with atomic(tmp_path / "corrected") as scratch:
        scratch.mkdir()
    (tmp_path / "corrected/.DS_Store").touch()
    (tmp_path / "corrected/mine.conll").touch()
    with pytest.raises(UserError, match=r"mine\.conll was not written by the workflow\. Move it"):
        check_seal(tmp_path / "corrected")


@pytest.mark.parametrize("text", ["", "k,f1\n", "k,f1\n1,90.5\n", "k,f1\n1,90.5\n2,9", "\0" * 9])
def test_a_cut_table_is_named(tmp_path, text):
    (tmp_path / "scores.csv").write_text(text)
    with pytest.raises(UserError, match=r"scores\.csv: the file is damaged"):
        read_table(tmp_path / "scores.csv", rows=2)
