"""Character lists, and the forms that a listed name may take in the text."""

import unicodedata
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path

from context_ner.errors import UserError
from context_ner.text_files import read_lines

Name = tuple[str, ...]

MAX_WORDS_IN_NAME = 12  # variants double with each word
TITLES = frozenset(
    """admiral aunt baron baroness brother captain colonel count countess dame doctor dr duchess
    duke earl father general king lady lieutenant lord m madam madame mademoiselle major master
    miss mister mistress mme monsieur mother mr mrs ms prince princess professor queen reverend
    sergeant sir sister uncle""".split()  # noqa: SIM905
)
ARTICLES = frozenset({"a", "an", "the"})


def normalise(word: str) -> str:
    """Evens out what lists and texts spell differently: apostrophes, accents, Mr and Mr."""
    return unicodedata.normalize("NFC", word).replace("’", "'").rstrip(".") or word


def is_capitalised(word: str) -> bool:
    return word != word.lower()  # anywhere in the word, for al'Meara and d'Artagnan


def read_character_list(path: Path) -> set[Name]:
    names = set()
    for number, line in enumerate(read_lines(path), start=1):
        name = tuple(map(normalise, line.split()))
        if len(name) > MAX_WORDS_IN_NAME:
            raise UserError(
                f"{path}:{number}: a name may have {MAX_WORDS_IN_NAME} words at most. "
                "Write one name a line."
            )
        names.add(name)
    return names - {()}


def name_variants(names: Iterable[Name]) -> set[Name]:
    """Mr Sherlock Holmes also gives Mr Holmes, Sherlock, Holmes and so on, but never Mr."""
    variants = set()
    for name in names:
        variants.add(name)
        for length in range(1, len(name)):
            variants.update(
                words
                for words in combinations(name, length)
                if is_capitalised(words[0]) and is_capitalised(words[-1])
            )
    return {
        variant
        for variant in variants
        if any(word.lower() not in TITLES | ARTICLES for word in variant)
    }
