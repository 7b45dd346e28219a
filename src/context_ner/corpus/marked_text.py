"""A text with its entities as character offsets, as doccano and Prodigy export it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import regex

from context_ner.corpus.documents import Sentence
from context_ner.corpus.english import ABBREVIATED_TITLES
from context_ner.corpus.sentences import END_MARKS, split_at
from context_ner.errors import UserError

TEXT_FIELDS = ("text", "data")
SPAN_FIELDS = ("spans", "entities", "label", "labels")

_LETTER = r"[[\p{L}\p{N}\p{M}]--[\p{Han}\p{Hiragana}\p{Katakana}]]"
# People mark the Vell of Vell-based and the Orla of d'Orla, so all punctuation parts tokens. The
# spans have no say in this, or a test sentence's tokens would give its entities away.
TOKEN = regex.compile(
    rf"""
      (?:{"|".join(sorted(ABBREVIATED_TITLES))})\.
    | (?<={_LETTER})['’](?:s|ll|re|ve|d|m|t)(?!{_LETTER})
    | {_LETTER}++(?:\p{{Cf}}{_LETTER}++)*
    | (?![\s\p{{Cc}}\p{{Cf}}])\X
    """,
    regex.VERBOSE | regex.VERSION1,
)
CLOSING = frozenset("\"'”’»)]」』")

Offsets = tuple[int, int]


def text_of(record: dict[str, Any]) -> str | None:
    return next((record[f] for f in TEXT_FIELDS if isinstance(record.get(f), str)), None)


def marked_sentences(text: str, spans: list[Any], given_tokens: object) -> list[Sentence]:
    places = _token_offsets(text, given_tokens)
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
    return list(split_at(whole, _sentence_starts(text, places))) if places else []


def _token_offsets(text: str, given: object) -> list[Offsets]:
    """Prodigy stores the tokens that its annotator saw."""
    if not (isinstance(given, list) and given and all(isinstance(t, dict) for t in given)):
        return [match.span() for match in TOKEN.finditer(text)]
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


def _offsets(start: object, end: object, text: str) -> Offsets:
    if type(start) is int and type(end) is int and 0 <= start < end <= len(text):
        return start, end
    raise UserError(f"{start!a:.20} to {end!a:.20} is no part of its {len(text)} characters.")


def _sentence_starts(text: str, places: list[Offsets]) -> Iterator[int]:
    """After a blank line, or an end mark and its closing quotes unless a small letter follows."""
    has_ended, previous, has_capitals = False, "", not text.islower()
    is_open = False  # a straight quote
    for index, ((start, end), (following, _)) in enumerate(pairwise(places), start=1):
        token, gap, opening = text[start:end], text[end:following], text[following]
        is_initial = token == "." and len(previous) == 1 and previous.isupper()
        has_ended = (token in END_MARKS and not is_initial) or (has_ended and token in CLOSING)
        is_open ^= token == '"'
        is_apart = bool(gap) or not (token.isascii() or opening in CLOSING | END_MARKS)
        goes_on = opening.islower() and has_capitals
        goes_on |= opening == "»" or (opening == '"' and is_open)
        if (has_ended and is_apart and not goes_on) or gap.count("\n") > 1:
            is_open &= "\n" not in gap
            yield index
        previous = token
