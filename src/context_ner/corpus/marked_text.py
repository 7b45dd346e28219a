"""A text with its entities as character offsets, as doccano and Prodigy export it."""

from bisect import bisect_left, bisect_right
from itertools import pairwise
from typing import Any

from context_ner.corpus.documents import Sentence, Span
from context_ner.corpus.sentences import split_at
from context_ner.corpus.tokenising import find_sentences, split_at_punctuation
from context_ner.errors import UserError

TEXT_FIELDS = ("text", "data")
SPAN_FIELDS = ("spans", "entities", "label", "labels")


def text_of(record: dict[str, Any]) -> str | None:
    return next((record[f] for f in TEXT_FIELDS if isinstance(record.get(f), str)), None)


def marked_sentences(text: str, spans: list[Any], given_tokens: object) -> list[Sentence]:
    sentences = find_sentences(text)
    # The spans have no say in the tokens, or a test sentence's tokens would give its entities away.
    own = split_at_punctuation(text, (token for sentence in sentences for token in sentence))
    places = _given_offsets(text, given_tokens) or list(own)
    starts, ends = [start for start, _ in places], [end for _, end in places]
    tags = ["O"] * len(places)
    for start, end, kind in sorted({_span(span, text) for span in spans}):
        first, last = bisect_right(ends, start), bisect_left(starts, end) - 1
        shown = f"the span {start} to {end}, {text[start:end][:40]!r},"
        if first > last:
            raise UserError(f"{shown} holds no token.")
        if starts[first] < start or ends[last] > end:
            cut = text[slice(*places[first if starts[first] < start else last])]
            raise UserError(f"{shown} cuts the token {cut[:40]!r}. Mark whole words.")
        if set(tags[first : last + 1]) != {"O"}:
            raise UserError(f"{shown} overlaps another. Keep one for each word.")
        opening = kind if kind[:2] in ("B-", "I-") else f"B-{kind}"  # some label with the tags
        tags[first : last + 1] = [opening] + [f"I{opening[1:]}"] * (last - first)
    whole = Sentence(tuple(text[start:end] for start, end in places), tuple(tags))
    return list(split_at(whole, _sentence_starts(sentences, places))) if places else []


def _given_offsets(text: str, given: object) -> list[Span]:
    """Prodigy stores the tokens that its annotator saw."""
    if not (isinstance(given, list) and given and all(isinstance(t, dict) for t in given)):
        return []
    places = [_offsets(token.get("start"), token.get("end"), text) for token in given]
    if any(end > start for (_, end), (start, _) in pairwise(places)):
        raise UserError("the tokens overlap, or are not in the text's order.")
    return [(start, end) for start, end in places if text[start:end].strip()]


def _span(span: object, text: str) -> tuple[int, int, str]:
    match span:
        case (
            [start, end, str(label)]
            | {"start": start, "end": end, "label": str(label)}
            | {"start_offset": start, "end_offset": end, "label": str(label)}
        ) if label.strip():
            return *_offsets(start, end, text), "_".join(label.split())
    raise UserError(f'{span!a:.60} is no span. One is written as [0, 4, "PER"].')


def _offsets(start: object, end: object, text: str) -> Span:
    if type(start) is int and type(end) is int and 0 <= start < end <= len(text):
        return start, end
    raise UserError(f"{start!a:.20} to {end!a:.20} is no part of its {len(text)} characters.")


def _sentence_starts(sentences: list[list[Span]], places: list[Span]) -> list[int]:
    """Return the numbers of the tokens that open a sentence, other than the first."""
    starts = [start for start, _ in places]
    return sorted({bisect_left(starts, each[0][0]) for each in sentences} - {0, len(places)})
