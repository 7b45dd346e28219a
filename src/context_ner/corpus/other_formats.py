"""Knows the formats that are not read, so that one message can say what to export instead."""

import re
from collections.abc import Sequence
from pathlib import Path

from context_ner.errors import UserError

A_TOKEN_A_LINE = "Write a token and its tag on each line, with a blank line after each sentence."
# By how a file opens.
FORMATS = {
    r"#FORMAT=WebAnno": "WebAnno TSV. In INCEpTION or WebAnno, export it as CoNLL 2002.",
    r'\[\s*\{\s*"': (
        "a JSON array, as Label Studio exports. There, export it as CONLL2003. From another tool, "
        "export JSONL, which has an object a line."
    ),
    r"<\?xml\s": "XML, such as UIMA's XMI. Export it as CoNLL 2002 or CoNLL 2003.",
    r"([^\s|]+\|([^\s|]+\|)?(O|[BI]-[^\s|]+)( +|\n|$)){2}": (
        f"WikiNER's format, token|POS|tag. Export it as CoNLL. {A_TOKEN_A_LINE}"
    ),
    r"T\d+\t\S+ \d+ \d+": "brat's standoff. Convert it to CoNLL, with brat's anntoconll.py.",
    r"(.*[,;].*\n)?(\S+[,;](O|[BI]-[^\s,;]+)\n+){2}": "CSV. Save it with tabs between the columns.",
}


def refuse_other_formats(path: Path, lines: Sequence[str]) -> None:
    opening = "".join(f"{line[:2000].strip()}\n" for line in lines[:20]).lstrip()
    for pattern, advice in FORMATS.items():
        if re.match(pattern, opening):
            raise UserError(f"{path}:1: this format is not read. It is {advice}")
