from context_ner.recognizer.inputs import InputDocument, read_documents


def test_each_abstract_is_a_document_without_the_files_own_mentions(tmp_path):
    lines = ["7|t|Orla left.", "7|a|Tam came.", "7\t0\t4\tOrla\tPER", "", "9|t|Vell", "9|a|Rain."]
    (file := tmp_path / "new.txt").write_bytes("\r\n".join(lines).encode())
    assert list(read_documents([str(file)], print, print)) == [
        InputDocument("7", "Orla left. Tam came."),
        InputDocument("9", "Vell Rain."),
    ]
