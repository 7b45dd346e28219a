import sys
from contextlib import suppress
from itertools import count

import pytest

from context_ner.files import editable_copies


class Killed(BaseException):
    pass


@pytest.mark.parametrize("is_killed", [False, True])
@pytest.mark.parametrize("saves_by_renaming", [False, True])
def test_a_save_between_any_two_lines_is_kept(tmp_path, is_killed, saves_by_renaming):
    for moment in count():
        (folder := tmp_path / str(moment)).mkdir()
        original, copy, ledger = folder / "original", folder / "open/sheet.csv", folder / "ledger"
        original.write_text("old")
        editable_copies.hand_over(original, copy, ledger)
        original.write_text("new")
        lines = count()

        def save_once(frame, event, _, lines=lines, moment=moment, copy=copy):
            if frame.f_code.co_filename != editable_copies.__file__:
                return None
            if event == "line" and next(lines) == moment:
                (draft := copy.with_name("draft") if saves_by_renaming else copy).write_text("mine")
                draft.replace(copy)
                if is_killed:
                    raise Killed
            return save_once

        sys.settrace(save_once)
        with suppress(Killed):
            editable_copies.hand_over(original, copy, ledger)
        sys.settrace(None)
        if next(lines) <= moment:
            break
        editable_copies.hand_over(original, copy, ledger)
        assert copy.read_text() == "new"
        assert "mine" in [file.read_text() for file in copy.parent.iterdir()], moment
    assert moment > 20
    assert list(copy.parent.iterdir()) == [copy]
