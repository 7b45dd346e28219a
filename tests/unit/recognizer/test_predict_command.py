"""`context-ner predict`, on files as people have them."""

import io
import json
import subprocess
import sys
from pathlib import Path

import pytest

from context_ner import Recognizer
from context_ner.cli import main
from context_ner.cli import predict as command


@pytest.fixture
def predict(public, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(command, "use_all_cores", lambda: None)

    def run(*arguments, piped=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped)))
        monkeypatch.setattr(sys, "argv", ["", "predict", "--model", str(public), *arguments])
        main()

    return run


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text if isinstance(text, bytes) else text.encode())


def as_jsonl(*records):
    return "".join(f"{json.dumps(record)}\r\n" for record in records)


def by_document(lines):
    found = {}
    for row in map(json.loads, lines.splitlines()):
        found.setdefault(row["document"], []).append((row["start"], row["end"], row["text"]))
    return found


def test_a_folder_of_texts_and_jsonl_gives_one_file(predict, public, texts, caplog):
    write("posts/b.txt", "\ufeff" + texts[0].replace(" . ", " .\r\n"))
    write(
        "posts/deep/a.jsonl",
        "\ufeff" + as_jsonl({"id": 0, "text": texts[1]}, {"text": texts[2]}) + "\n",
    )
    for name in ("empty.txt", "photo.png", ".git/HEAD"):
        write(f"posts/{name}", "Orla" * name.startswith(("p", ".")))
    predict("posts", "--out", "posts/first.jsonl")  # no later run may take it for documents
    for options in [], ["--overwrite"]:
        predict("posts", "--out", "posts/out.jsonl", *options)
    given = {
        "posts/b.txt": texts[0].replace(" . ", " .\r\n"),
        0: texts[1],
        "posts/deep/a.jsonl:2": texts[2],
    }
    expected = Recognizer.from_pretrained(public).predict(given.values())
    assert by_document(Path("posts/out.jsonl").read_text()) == {
        name: [(e.start, e.end, e.text) for e in entities]
        for name, entities in zip(given, expected, strict=True)
    }
    assert "were not read:\nposts/photo.png" in caplog.text


def test_standard_input_is_a_text_or_jsonl(predict, texts, capsys):
    predict(piped=texts[0].encode())
    predict("-", piped=as_jsonl({"doc_id": "a\ud83d", "text": texts[0]}).encode())
    found = by_document(capsys.readouterr().out)
    assert found["standard input"] == found["a\ud83d"] != []


def test_a_reader_that_stops_early_causes_no_traceback(public, texts):
    program = "from context_ner.cli import main; main()"
    command = [sys.executable, "-c", program, "predict", "--model", public]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, **pipes) as process:
        process.stdout.close()
        _, errors = process.communicate(texts[0].encode())
    assert (process.returncode, b"Error" in errors) == (141, False)


def test_a_first_record_without_text_loses_no_later_one(predict, texts):
    write("a.jsonl", as_jsonl({"text": None}, {"text": texts[0]}))
    with pytest.raises(SystemExit, match="jsonl:1: the field `text`"):
        predict("a.jsonl", "--out", "out.jsonl")
    assert list(by_document(Path("out.jsonl").read_text())) == ["a.jsonl:2"]


def test_bad_documents_are_named_and_lose_no_other(predict, texts):
    write("in/a.txt", b"Orla\ncaf\xe9")
    write(
        "in/b.jsonl",
        as_jsonl({"text": texts[0]}, {"body": "x"}) + "{\n" + as_jsonl({"text": texts[1]}),
    )
    write("in/c.json", json.dumps([{"text": "Orla"}], indent=1))
    write("page.html", "<p>Orla")
    with pytest.raises(SystemExit) as stopped:
        predict("in", "page.html", "--out", "out.jsonl")
    assert [line.split(": ")[0] for line in stopped.value.code.splitlines()[1:]] == [
        *("in/a.txt:2", "in/b.jsonl:2", "in/b.jsonl:3", "in/c.json:1", "page.html")
    ]
    assert list(by_document(Path("out.jsonl").read_text())) == ["in/b.jsonl:1", "in/b.jsonl:4"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.txt --out a.txt --overwrite", "is one of the files to tag"),
        ("a.txt --out mine.jsonl --overwrite", "is not a file that `predict` wrote"),
        ("a.txt --out old.jsonl", "add --overwrite"),
        ("a.txt --out new.csv", "should name a JSONL file"),
        ("a.txt --out a.txt/new.jsonl", "Could not write a.txt/new.jsonl: Not a directory"),
        ("a.txt b.txt --out new.jsonl", "b.txt: there is no such file"),
        ("nothing --out new.jsonl", "There is no text or JSONL in nothing"),
        ("a.txt --context bm52", "no heuristic 'bm52'"),
        ("a.txt --method mine", "Leave the other options out"),
    ],
)
def test_a_mistake_changes_no_file(predict, arguments, message):
    files = {"a.txt": "Orla", "mine.jsonl": as_jsonl({"text": "Orla"}), "old.jsonl": ""}
    for name, text in files.items():
        write(name, text)
    Path("nothing").mkdir()
    with pytest.raises(SystemExit, match=message):
        predict(*arguments.split())
    assert {file.name: file.read_bytes().decode() for file in Path().glob("*.*")} == files
