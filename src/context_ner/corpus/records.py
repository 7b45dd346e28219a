"""Turns JSON or Parquet records into documents.

A record is one JSON object or one Parquet row. It holds either tokens and their tags, or a text and
its entity spans. Some of the code handles the exports of particular annotation tools, such as
Prodigy and Label Studio.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

from context_ner.corpus.conll import DOCUMENT_START
from context_ner.corpus.documents import Document, Sentence, Span, named_after
from context_ner.corpus.ids import refuse_resumed_documents
from context_ner.corpus.line_errors import EMPTY_TOKEN, MOST_LISTED, NUMBERS_FOR_TAGS, tag_errors
from context_ner.corpus.marked_text import MarkedSpan, MarkedText, TaggedText, tag_texts
from context_ner.corpus.options import Reading
from context_ner.corpus.record_files import LocatedRecord
from context_ner.corpus.sentences import without_blank_tokens
from context_ner.corpus.tags import all_to_bio, in_usual_spelling, name_of_tag
from context_ner.corpus.utf16 import counted_in_characters
from context_ner.errors import Problems, UserError
from context_ner.files.text import (
    LONG_DOCUMENT,
    LONG_TOKEN,
    MAX_DOCUMENT_TOKENS,
    MAX_TOKEN_CHARACTERS,
)

TOKEN_FIELDS = ("tokens", "words")
TAG_FIELDS = ("ner_tags", "ner", "tags", "labels")
TEXT_FIELDS = ("text", "data")
SPAN_FIELDS = ("spans", "entities", "label", "labels")
DOCUMENT_FIELDS = ("document_id", "doc_id")


@dataclass(frozen=True)
class _Part:
    """The content of one record."""

    where: str
    document_id: str | None
    # The number of records so far, including this one, that begin with the token -DOCSTART-.
    marks_before: int
    content: TaggedText  # The tags are still spelt as in the file.


def read_records(path: Path, records: Iterable[LocatedRecord], reading: Reading) -> list[Document]:
    parts = _read_parts(path, records, reading)
    if not parts:
        raise UserError(f"{path}:1: the file holds no tokens.")
    spelling = _checked_spelling(path, parts)
    texts, adjusted = [], []
    for document in _by_document(parts):
        sentences, length = [], 0
        for part in document:
            for sentence in part.content.sentences:
                length += len(sentence.tokens)
                if length > MAX_DOCUMENT_TOKENS:
                    raise UserError(f"{part.where}: {LONG_DOCUMENT}")
                tags = all_to_bio([spelling.get(tag, tag) for tag in sentence.tags])
                sentences.append(without_blank_tokens(replace(sentence, tags=tags)))
        texts.append(sentences)
        adjusted.append(sum((part.content.adjusted for part in document), Counter[str]()))
    documents = named_after(path, texts)
    return [replace(each, adjusted=n) for each, n in zip(documents, adjusted, strict=True)]


def _read_parts(path: Path, records: Iterable[LocatedRecord], reading: Reading) -> list[_Part]:
    read: list[tuple[str, str | None, Sentence | MarkedText]] = []
    fields: set[str] = set()
    for where, record in records:
        # Prodigy also exports the examples that its annotator rejected or skipped.
        if record.get("answer") in ("reject", "ignore"):
            continue
        try:
            read.append((where, _document_id(record), _content(where, record, reading)))
        # Only the first error is reported. A program wrote the file, so the other records probably
        # have the same error.
        except UserError as error:
            raise UserError(f"{where}: {error}") from error
        fields.update(record)
    # Prodigy omits the field for spans from a record that has no entities. So a missing field is an
    # error only if every record lacks it.
    known = [reading.tag_column] if reading.tag_column else [*TAG_FIELDS, *SPAN_FIELDS, "answer"]
    if fields and fields.isdisjoint(known):
        raise UserError(
            f"{path}:1: no line has tags or spans. Set `tag_column` under `reading`, or `check "
            f"--tag-column`, to one of its fields: {', '.join(sorted(fields))[:300]}."
        )
    marked = [content for _, _, content in read if isinstance(content, MarkedText)]
    tagged = iter(tag_texts(counted_in_characters(marked)))
    parts = []
    marks_before = 0
    for where, document_id, content in read:
        if isinstance(content, MarkedText):
            text = next(tagged)
        else:
            if content.tokens[:1] == (DOCUMENT_START,):
                marks_before += 1
                content = Sentence(content.tokens[1:], content.tags[1:])
            text = TaggedText([content] if any(content.tokens) else [])
        if text.sentences:
            parts.append(_Part(where, document_id, marks_before, text))
    return parts


def _checked_spelling(path: Path, parts: Sequence[_Part]) -> dict[str, str]:
    """Refuse invalid tags, and map each unusual spelling to the usual one, as PER_B to B-PER."""
    by_part = {p.where: {tag for s in p.content.sentences for tag in s.tags} for p in parts}
    every = set().union(*by_part.values())
    spelling = in_usual_spelling(every)
    causes = tag_errors({spelling.get(tag, tag) for tag in every})
    faults = [
        f"{where}: {causes[min(wrong)]}"
        for where, tags in by_part.items()
        if (wrong := {spelling.get(tag, tag) for tag in tags} & causes.keys())
    ]
    if len(faults) > MOST_LISTED:
        faults[MOST_LISTED:] = [f"{path}: {len(faults) - MOST_LISTED:,} more lines have errors."]
    if faults:
        raise Problems(faults)
    return spelling


def _by_document(parts: list[_Part]) -> list[list[_Part]]:
    """Group records into documents, by their document ids or else by -DOCSTART- tokens.

    A file may have neither ids nor -DOCSTART- tokens. If at least half of its records hold several
    sentences, each record then becomes a document. If fewer do, the whole file is one document.
    """
    if any(part.document_id is not None for part in parts):
        refuse_resumed_documents((part.where, part.document_id) for part in parts)
        return [list(run) for _, run in groupby(parts, key=lambda part: part.document_id)]
    has_marks = parts[-1].marks_before > 0
    if not has_marks and 2 * sum(len(part.content.sentences) > 1 for part in parts) >= len(parts):
        return [[part] for part in parts]
    return [list(run) for _, run in groupby(parts, key=lambda part: part.marks_before)]


def _document_id(record: dict[str, Any]) -> str | None:
    meta = record["meta"] if isinstance(record.get("meta"), dict) else {}
    ids = (record.get(field, meta.get(field)) for field in DOCUMENT_FIELDS)
    return ", ".join(str(each) for each in ids if each is not None) or None


def _content(where: str, record: dict[str, Any], reading: Reading) -> Sentence | MarkedText:
    """Return a record as a tagged sentence if it has tokens, or else as a text with spans."""
    fields = [reading.token_column] if reading.token_column else TOKEN_FIELDS
    lists = (record[field] for field in fields if isinstance(record.get(field), list))
    has_words = any(isinstance(token, str) for tokens in lists for token in tokens[:1])
    text = next((record[f] for f in TEXT_FIELDS if isinstance(record.get(f), str)), None)
    if has_words or text is None:
        return _sentence(record, reading)
    if record.get("_view_id") == "ner":
        raise UserError(
            "Prodigy's answers on single spans cannot serve as a corpus. "
            "Export the annotations that were made with ner.manual."
        )
    filled = {field: value for field, value in record.items() if value}
    has_spans = filled.keys() & ([reading.tag_column] if reading.tag_column else SPAN_FIELDS)
    spans = _field(filled, "tag_column", reading.tag_column, SPAN_FIELDS) if has_spans else []
    text = _checked_text(text)
    marks = [mark for span in spans for mark in _marks(where, span)]
    return MarkedText(text, marks, where, _given_tokens(text, record.get("tokens")))


def _sentence(record: dict[str, Any], reading: Reading) -> Sentence:
    tokens = _field(record, "token_column", reading.token_column, TOKEN_FIELDS)
    tags = _field(record, "tag_column", reading.tag_column, TAG_FIELDS)
    if len(tokens) != len(tags):
        raise UserError(f"{len(tokens)} tokens have {len(tags)} tags. Give each token one tag.")
    tags = [name_of_tag(str(tag), reading.tag_names) for tag in tags]
    if numbers := [tag for tag in tags if tag.isdecimal()]:
        too_few = f"tag_names has no name for the tag {numbers[0]}. List one for each, from 0 on."
        raise UserError(too_few if reading.tag_names else NUMBERS_FOR_TAGS)
    return Sentence(tuple(map(_token, tokens)), tuple(tags))


def _field(
    record: dict[str, Any], setting: str, name: str | None, usual: Iterable[str]
) -> list[Any]:
    """Return the list that the record holds in the field `name`.

    If `name` is None, the list is taken from one of the `usual` fields. `setting` is the option
    that an error message tells the user to set.
    """
    found = [field for field in ([name] if name else usual) if isinstance(record.get(field), list)]
    if len(found) != 1:
        fields = ", ".join(field for field, value in record.items() if isinstance(value, list))
        raise UserError(
            f"set `{setting}` under `reading`, or `check --{setting.replace('_', '-')}`, to one of "
            f"the line's lists: {fields[:300] or 'it has none'}. "
            "The record does not show which list to read."
        )
    return list(record[found[0]])


def _token(token: object) -> str:
    """Return a token with its white space normalised, or "" if the token is only white space."""
    if token == "":
        raise UserError(EMPTY_TOKEN)
    text = _checked_text(token)
    if len(text) > MAX_TOKEN_CHARACTERS:
        raise UserError(LONG_TOKEN)
    return " ".join(text.split())


def _checked_text(text: object) -> str:
    if not isinstance(text, str) or text.encode(errors="ignore").decode() != text:
        raise UserError(
            f"the token {text!a:.40} is not text. Write it as a string of valid Unicode."
        )
    return text.replace("\0", " ")


def _marks(where: str, span: object) -> Iterator[MarkedSpan]:
    """Yield one entity for each label of a span, in whichever form an annotation tool wrote it."""
    match span:
        # This is Label Studio's form.
        case {"start": int(start), "end": int(end), "labels": list(labels)}:
            pass
        case (
            [int(start), int(end), label]
            | {"start": int(start), "end": int(end), "label": label}
            | {"start_offset": int(start), "end_offset": int(end), "label": label}
        ):
            labels = [label]
        case _:
            labels = []
    if not labels or not all(isinstance(label, str) and label.strip() for label in labels):
        raise UserError(f'{span!a:.60} is not a span. Write a span as [0, 4, "PER"].')
    quote = span.get("text") if isinstance(span, dict) else None
    if quote is not None:
        quote = str(quote)
    for label in labels:
        yield MarkedSpan(start, end, "_".join(label.split()), where, quote)


def _given_tokens(text: str, given: object) -> list[Span]:
    """Return the offsets of the tokens that the annotator saw, if the record lists them.

    Prodigy's exports list these tokens.
    """
    if not (isinstance(given, list) and given and all(isinstance(t, dict) for t in given)):
        return []
    places = [(token.get("start"), token.get("end")) for token in given]
    for start, end in places:
        if not (type(start) is type(end) is int and 0 <= start < end <= len(text)):
            raise UserError(
                f"the token from {start!a:.20} to {end!a:.20} does not lie within the text's "
                f"{len(text)} characters. Correct its `start` and `end`."
            )
    if any(end > start for (_, end), (start, _) in pairwise(places)):
        raise UserError(
            "the tokens overlap, or are not in the text's order. Correct their `start` and `end`."
        )
    return [(start, end) for start, end in places if text[start:end].strip()]
