from context_ner.correction.user_copies import Copies


def test_a_sheet_saved_under_any_name_counts_but_a_saved_change_log_does_not(tmp_path):
    (folder := tmp_path / "correction").mkdir()
    for name in ("changes.csv", "changes.xlsx", "mine.xlsx", "sheet.csv", "sheet.xlsx"):
        (folder / name).write_text("typed")
    found = [sheet.name for sheet in Copies(tmp_path).edited_sheets()]
    assert found == ["mine.xlsx", "sheet.csv", "sheet.xlsx"]
