"""Labelled corpora as raw text, with each entity's offsets, for benchmarks/recognizer.py."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from context_ner.corpus.documents import Document, Sentence
from context_ner.corpus.sentences import with_sentence_breaks
from context_ner.corpus.tags import find_entities
from context_ner.files.download import download_files
from context_ner.files.text import read_text

Mention = tuple[int, int, str]  # start, end and type

WEB = "UniversalNER/UNER_English-EWT/8ed072de2fd24022cc62458997fe96a8fe191ea4/en_ewt-ud-dev.iob2"
WEB_SHA256 = "0cafd881cf31d39897b6d588420fab8fbbe4423d271725c59921ac9dd49c0713"
NO_SPACE_BEFORE = re.compile(r"[.,;:!?%)\]”’]+|n['’]t|['’](s|ll|re|ve|d|m)|''")
NO_SPACE_AFTER = {"(", "[", "$", "“", "‘", "``"}


@dataclass(frozen=True)
class RawDocument:
    sentences: list[str]  # each ends with the white space that follows it
    gold: set[Mention]

    @property
    def text(self) -> str:
        return "".join(self.sentences)


def web_text(folder: Path, mirror: str | None, between: str = " ") -> list[RawDocument]:
    """Return Universal NER's blogs, mails and reviews, which come with each sentence's raw text."""
    download_files({WEB: WEB_SHA256}, folder, mirror)
    documents = []
    for block in read_text(folder / Path(WEB).name).split("# newdoc")[1:]:
        sentences, texts = [], re.findall(r"(?m)^# text = (.*)", block)
        for lines in block.strip().split("\n\n"):
            rows = [line.split("\t") for line in lines.splitlines() if line[0].isdigit()]
            sentences.append(Sentence(tuple(r[1] for r in rows), tuple(r[2] for r in rows)))
        documents.append(_located(sentences, [text + between for text in texts], {}))
    return documents


def as_raw_text(document: Document, renamed: dict[str, str] | None = None) -> RawDocument:
    """Write a tokenised document as people would, with no space before its punctuation."""
    sentences, texts = with_sentence_breaks(document).sentences, []
    for sentence in sentences:
        text, is_quoted = "", False
        for token in sentence.tokens:
            closes = token == '"' and is_quoted
            is_quoted ^= token == '"'
            if closes or NO_SPACE_BEFORE.fullmatch(token):
                text = text.rstrip()
            opens = token in NO_SPACE_AFTER or (token == '"' and is_quoted)
            text += token if opens else f"{token} "
        texts.append(f"{text.rstrip()} ")
    return _located(sentences, texts, renamed or {})


def _located(
    sentences: Sequence[Sentence], texts: list[str], renamed: dict[str, str]
) -> RawDocument:
    gold, offset = set(), 0
    for sentence, text in zip(sentences, texts, strict=True):
        places, end = [], 0
        for token in sentence.tokens:
            start = text.find(token, end)
            start, end = (end, end) if start < 0 else (start, start + len(token))
            places.append((offset + start, offset + end))
        for entity in find_entities(sentence.tags):
            kind = renamed.get(entity.type, entity.type)
            gold.add((places[entity.start][0], places[entity.end - 1][1], kind))
        offset += len(text)
    return RawDocument(texts, gold)
