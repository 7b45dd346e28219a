"""Reads lists of a novel's characters, and derives the forms that each listed name may take."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path

from context_ner.corpus.capitals import is_capitalised
from context_ner.corpus.titles import TITLES
from context_ner.errors import Problems
from context_ner.files.text import read_lines

Name = tuple[str, ...]

MAX_WORDS_IN_NAME = 12
# A short form of a name may leave out words in the middle, as `Mr Holmes` leaves out the `Sherlock`
# of `Mr Sherlock Holmes`. Only short forms of up to this many words may have such gaps. Without
# this limit, a long name would have thousands of forms.
LONGEST_FORM_WITH_GAPS = 3
SEPARATORS = re.compile(r"[,;\t]")
ARTICLES = frozenset({"a", "an", "the"})


def normalise(word: str) -> str:
    """Normalise a word's apostrophes and accents, and remove any full stops at its end.

    A list of characters and the book's text may write these differently.
    """
    return unicodedata.normalize("NFC", word).replace("’", "'").rstrip(".") or word


def as_name(text: str) -> Name:
    return tuple(map(normalise, text.split()))


def read_character_list(path: Path) -> set[Name]:
    names, faults = set(), []
    for number, line in enumerate(read_lines(path), start=1):
        cell = line.strip(",;\t ")
        name = as_name(cell)
        if SEPARATORS.search(cell):
            faults.append(
                f"{path}:{number}: a comma, semicolon or tab leaves the name unclear. "
                "Write one name a line, as the text has it, and nothing else."
            )
        elif len(name) > MAX_WORDS_IN_NAME:
            faults.append(
                f"{path}:{number}: a name may have {MAX_WORDS_IN_NAME} words at most. "
                "Write one name a line."
            )
        names.add(name)
    if faults:
        raise Problems(faults)
    return names - {()}


def name_variants(names: Iterable[Name]) -> set[Name]:
    """Return the names together with their shorter forms.

    `Mr Sherlock Holmes` also gives `Mr Holmes`, `Sherlock`, `Holmes` and so on, but never `Mr`.
    """
    variants = set()
    for name in names:
        variants.add(name)
        for length in range(1, len(name)):
            variants.update(
                words
                for words in _shorter_forms(name, length)
                if is_capitalised(words[0]) and is_capitalised(words[-1])
            )
    return {
        variant
        for variant in variants
        if any(word.lower() not in TITLES | ARTICLES for word in variant)
    }


def _shorter_forms(name: Name, length: int) -> Iterable[Name]:
    if length <= LONGEST_FORM_WITH_GAPS:
        return combinations(name, length)
    return (name[start : start + length] for start in range(len(name) - length + 1))
