"""Recognises the formats that cannot be read, so that the error can say what to export instead."""

import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from context_ner.errors import UserError

A_TOKEN_A_LINE = "Write a token and its tag on each line, with a blank line after each sentence."
# Each key is a pattern that matches the start of a file in one text format. Each value names that
# format and advises the user what to do.
FORMATS = {
    r"#FORMAT=WebAnno": "WebAnno TSV. In INCEpTION or WebAnno, export it as CoNLL 2002.",
    r'\[\s*(\{|\[)\s*"': "JSON. End the file's name in .json.",
    r"<\?xml\s": "XML, such as UIMA's XMI. Export it as CoNLL 2002 or CoNLL 2003.",
    r"([^\s|]+\|([^\s|]+\|)?(O|[BI]-[^\s|]+)( +|\n|$)){2}": (
        f"WikiNER's format, token|POS|tag. Export it as CoNLL. {A_TOKEN_A_LINE}"
    ),
    r"T\d+\t\S+ \d+ \d+": "brat's standoff. End its name in .ann, and put its .txt beside it.",
    r"(.*[,;].*\n)?(\S+[,;](O|[BI]-[^\s,;]+)\n+){2}": "CSV. Save it with tabs between the columns.",
}


AS_JSONL = "load it in Python, and write a JSON object with `text` and `entities` on each line"
# The advice for each binary format. A key holds the format's file suffix, followed by the byte
# strings with which such a file may start.
BINARY_FORMATS: dict[tuple[str, *tuple[bytes, ...]], str] = {
    (".spacy", b"x\x9c"): f"spaCy's DocBin. To export it, {AS_JSONL}.",
    (".arrow", b"ARROW1", b"\xff\xff\xff\xff"): (
        "Arrow, as Hugging Face's datasets saves it. Export it with `dataset.to_parquet(FILE)`."
    ),
    ("", b"PAR1\x15"): "Parquet. End the file's name in .parquet.",
    (".xlsx", b"PK\x03\x04"): "a ZIP archive or a workbook. Unpack it, or save it as text.",
    (".gz", b"\x1f\x8b"): "compressed with gzip. Unpack it.",
    (".pkl", b"\x80\x04", b"\x80\x05"): f"a pickle. To export it, {AS_JSONL}.",
}


def refuse_binary_formats(path: Path) -> None:
    with suppress(OSError), path.open("rb") as file:
        opening = file.read(8)
        for (suffix, *magic), advice in BINARY_FORMATS.items():
            if opening.startswith(tuple(magic)) or (suffix and path.suffix.lower() == suffix):
                raise UserError(f"{path}:1: this format is not read. It is {advice}")


def refuse_other_formats(path: Path, lines: Sequence[str]) -> None:
    opening = "".join(f"{line[:2000].strip()}\n" for line in lines[:20]).lstrip()
    for pattern, advice in FORMATS.items():
        if re.match(pattern, opening):
            raise UserError(f"{path}:1: this format is not read. It is {advice}")
