import pytest

from context_ner.errors import UserError
from context_ner.storage import Format, atomic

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
