"""Converts span offsets from UTF-16 code units to characters.

Annotation tools that run in a browser count offsets in UTF-16 code units. An emoji is two such
units but only one character, so every span after an emoji would be shifted.
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import replace

from context_ner.corpus.marked_text import MarkedSpan, MarkedText, is_as_quoted
from context_ner.errors import UserError

LAST_SINGLE_UNIT = "\uffff"


def counted_in_characters(texts: Sequence[MarkedText]) -> Sequence[MarkedText]:
    """Return a file's texts with their offsets counted in characters.

    The offsets are converted from UTF-16 units if the converted spans match the text clearly
    better. Raise a UserError if the spans do not show which way of counting the file uses.
    """
    converted = list(map(_from_units, texts))
    differing = [
        (before.text, as_given, as_units)
        for before, after in zip(texts, converted, strict=True)
        for as_given, as_units in zip(before.marks, after.marks, strict=True)
        if as_given != as_units
    ]
    if not differing:
        return texts
    misfits_as_given = sum(not _fits(mark, text) for text, mark, _ in differing)
    misfits_as_units = sum(not _fits(mark, text) for text, _, mark in differing)
    if 2 * misfits_as_given < misfits_as_units:
        return texts
    if 2 * misfits_as_units < misfits_as_given:
        return converted
    text, as_given, as_units = differing[0]
    raise UserError(
        f"{as_given.where}: the text has emoji, which doccano and other tools count as two "
        f"characters (UTF-16). So the span {as_given.start} to {as_given.end} may be "
        f"{text[as_given.start : as_given.end][:40]!r} or "
        f"{text[as_units.start : as_units.end][:40]!r}, and the file does not show which. "
        "Write each span with its words, as in "
        '{"start": 0, "end": 4, "label": "PER", "text": "Orla"}.'
    )


def _from_units(marked: MarkedText) -> MarkedText:
    """Convert a text's spans from UTF-16 units to characters, unless its file gives the tokens."""
    if marked.tokens or max(marked.text, default="") <= LAST_SINGLE_UNIT:
        return marked
    wide = [place for place, letter in enumerate(marked.text) if letter > LAST_SINGLE_UNIT]
    second_units = [place + before + 1 for before, place in enumerate(wide)]

    def in_characters(offset: int) -> int:
        return offset - bisect_left(second_units, offset)

    marks = [
        replace(m, start=in_characters(m.start), end=in_characters(m.end)) for m in marked.marks
    ]
    return replace(marked, marks=marks)


def _fits(mark: MarkedSpan, text: str) -> bool:
    """Return whether a span's offsets look correct.

    If the file quotes the span's words, the text at the offsets must match that quote. Otherwise
    the offsets must cover whole words.
    """
    if mark.end > len(text) or not (words := text[mark.start : mark.end]):
        return False
    if mark.quote is not None:
        return words == mark.quote or (is_as_quoted(mark, text) and words == words.strip())
    before, after = text[max(0, mark.start - 1) : mark.start], text[mark.end : mark.end + 1]
    cuts_a_word = (before.isalnum() and words[0].isalnum()) or (
        after.isalnum() and words[-1].isalnum()
    )
    return words == words.strip() and not cuts_a_word
