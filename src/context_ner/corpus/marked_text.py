"""Turns a text whose entities are given as character offsets into tagged sentences.

Every format that marks entities by offsets is read through this module. Some files also repeat the
words of each entity beside its offsets. This module calls those words the span's "quote".
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from context_ner.corpus.documents import Sentence, Span
from context_ner.corpus.sentences import split_at
from context_ner.corpus.tokenising import find_sentences, split_at_punctuation
from context_ner.errors import UserError
from context_ner.files.text import LONG_TOKEN, MAX_TOKEN_CHARACTERS

# These phrases describe the spans that cannot be converted to tags as they are. The command
# `context-ner check` prints each phrase with the number of such spans.
OVERLAPPING = "were left out, because a longer span overlaps them"
DISCONTINUOUS = "were left out, because they have a gap"
SPLITTING = "split a word in two, which shows the model a gold boundary"

# The check for shifted offsets needs at least this many spans. With fewer spans, a majority could
# start or end inside a word by chance.
FEWEST_TO_JUDGE = 10


@dataclass(frozen=True)
class MarkedSpan:
    """One entity, as its file gives it."""

    start: int
    end: int
    type: str
    where: str  # The file and the line, for error messages.
    quote: str | None = None  # The entity's words, if the file gives them beside the offsets.


@dataclass(frozen=True)
class MarkedText:
    """A text and its entities, as a file gives them."""

    text: str
    marks: Sequence[MarkedSpan]
    where: str
    tokens: Sequence[Span] = ()  # The tokens that the annotator saw, if the file has them.
    breaks: Sequence[int] = ()  # The offsets at which a sentence is known to start.
    # The number of entities that consist of several separate pieces of text. They are not in
    # `marks`, because BIO tags cannot express them.
    discontinuous: int = 0


@dataclass(frozen=True)
class TaggedText:
    sentences: list[Sentence]
    # The number of spans that were left out or adjusted. The keys are OVERLAPPING, DISCONTINUOUS
    # and SPLITTING.
    adjusted: Counter[str] = field(default_factory=Counter)


def tag_texts(texts: Sequence[MarkedText]) -> list[TaggedText]:
    """Convert the texts of one file or folder into tagged sentences."""
    for marked in texts:
        for mark in marked.marks:
            _check_mark(mark, marked.text)
    _refuse_shifted_offsets(texts)
    return list(map(_tag, texts))


def is_as_quoted(mark: MarkedSpan, text: str) -> bool:
    """Return whether a span's text matches its quote, if it has one.

    Only letters and digits are compared, because tools differ in the spaces and the punctuation
    that they keep in a quote.
    """
    return mark.quote is None or _letters(text[mark.start : mark.end]) == _letters(mark.quote)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text))


def _check_mark(mark: MarkedSpan, text: str) -> None:
    span = f"{mark.where}: the span {mark.start} to {mark.end}"
    if not 0 <= mark.start < mark.end <= len(text):
        raise UserError(
            f"{span} does not lie within the text's {len(text)} characters. "
            "Offsets must count characters from 0, and end after the name."
        )
    if not is_as_quoted(mark, text):
        raise UserError(
            f"{span} should be {str(mark.quote)[:40]!r}, but the text has "
            f"{text[mark.start : mark.end][:40]!r} there. Was the text edited after it was marked?"
        )


def _refuse_shifted_offsets(texts: Sequence[MarkedText]) -> None:
    """Refuse the texts if most spans start or end inside a word, which suggests shifted offsets.

    The check applies only to scripts that have capital letters, because a name in those scripts is
    seldom part of a longer word. In Korean and Arabic, particles are often attached to a name.
    """

    def is_within_a_word(text: str, offset: int) -> bool:
        pair = text[max(0, offset - 1) : offset + 1]
        return len(pair) == 2 and all(letter.lower() != letter.upper() for letter in pair)

    marks = [(mark, each.text) for each in texts for mark in each.marks if mark.quote is None]
    cutting = [
        (mark, text)
        for mark, text in marks
        if is_within_a_word(text, mark.start) or is_within_a_word(text, mark.end)
    ]
    if len(marks) >= FEWEST_TO_JUDGE and 2 * len(cutting) > len(marks):
        mark, text = cutting[0]
        raise UserError(
            f"{mark.where}: the span {mark.start} to {mark.end}, "
            f"{text[mark.start : mark.end][:40]!r}, cuts a word, as {len(cutting)} of the "
            f"{len(marks)} spans do. Offsets must count characters from 0, and end after the name."
        )


def _tag(marked: MarkedText) -> TaggedText:
    text, sentences = marked.text, find_sentences(marked.text)
    # Tokens are split at all punctuation, and not only at the edges of the gold spans. Otherwise
    # the token boundaries of a test sentence would often reveal where its entities are.
    tokens = marked.tokens or list(split_at_punctuation(text, (t for s in sentences for t in s)))
    marks, adjusted = _without_overlaps(marked.marks)
    adjusted[DISCONTINUOUS] = marked.discontinuous
    edges = sorted({edge for mark in marks for edge in (mark.start, mark.end)})
    places = list(_cut_at(edges, tokens))
    new_edges = {start for start, _ in places} - {start for start, _ in tokens}
    adjusted[SPLITTING] = sum(mark.start in new_edges or mark.end in new_edges for mark in marks)
    if any(end - start > MAX_TOKEN_CHARACTERS for start, end in places):
        raise UserError(f"{marked.where}: {LONG_TOKEN}")
    starts, tags = [start for start, _ in places], ["O"] * len(places)
    for mark in marks:
        first, end = bisect_left(starts, mark.start), bisect_left(starts, mark.end)
        if first == end:
            raise UserError(
                f"{mark.where}: the span {mark.start} to {mark.end} holds no token. "
                "Correct its offsets, or delete it."
            )
        # Some annotators label a span with a tag, such as B-PER, instead of a type.
        is_a_tag = mark.type[:2] in ("B-", "I-")
        opening = mark.type if is_a_tag else f"B-{mark.type}"
        tags[first:end] = [opening] + [f"I{opening[1:]}"] * (end - first - 1)
    whole = Sentence(tuple(" ".join(text[slice(*place)].split()) for place in places), tuple(tags))
    openings = [*(sentence[0][0] for sentence in sentences), *marked.breaks]
    cuts = sorted({bisect_left(starts, offset) for offset in openings} - {0, len(places)})
    occurred = Counter({what: count for what, count in adjusted.items() if count > 0})
    return TaggedText(list(split_at(whole, cuts)) if places else [], occurred)


def _without_overlaps(marks: Iterable[MarkedSpan]) -> tuple[list[MarkedSpan], Counter[str]]:
    """Return the spans that remain when overlaps are resolved, and a count of those left out.

    Where spans overlap, the longest one is kept. If they are equally long, the one that starts
    first is kept.
    """
    distinct = {(mark.start, mark.end, mark.type): mark for mark in marks}.values()
    kept: list[MarkedSpan] = []
    for mark in sorted(distinct, key=lambda mark: (mark.start - mark.end, mark.start)):
        place = bisect_left(kept, mark.start, key=lambda other: other.start)
        neighbours = kept[max(0, place - 1) : place + 1]
        if all(other.end <= mark.start or mark.end <= other.start for other in neighbours):
            kept.insert(place, mark)
    return kept, Counter({OVERLAPPING: len(distinct) - len(kept)})


def _cut_at(edges: Sequence[int], tokens: Iterable[Span]) -> Iterator[Span]:
    """Yield the tokens, split at each of the sorted `edges` that falls inside one."""
    for start, end in tokens:
        inner = edges[bisect_right(edges, start) : bisect_left(edges, end)]
        yield from pairwise([start, *inner, end])
