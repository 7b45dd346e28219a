"""Character lists, and the forms that a listed name may take in the text."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import combinations
from pathlib import Path

from context_ner.corpus.documents import is_capitalised
from context_ner.errors import Problems
from context_ner.files.text import read_lines

Name = tuple[str, ...]

MAX_WORDS_IN_NAME = 12  # variants double with each word
TITLES = frozenset(
    """admiral archbishop aunt auntie baron baroness bishop brother capt captain cardinal chancellor
    chief col colonel commander constable corporal count countess cousin dame detective doctor don
    dr duc duchess duke earl emperor empress farmer father frau general goodman goodwife governor
    grandfather grandmother granny herr inspector judge king lady lieutenant lord lt m madam madame
    mademoiselle major marquis marshal master mayor miss mister mistress mlle mme monsieur mother
    mr mrs ms nurse officer pope president prince princess prof professor queen rev reverend saint
    senator sergeant sgt sheriff signor sir sister squire st uncle viscount widow
    """.split()  # noqa: SIM905
)
ARTICLES = frozenset({"a", "an", "the"})


def normalise(word: str) -> str:
    """Evens out what lists and texts spell differently: apostrophes, accents, Mr and Mr."""
    return unicodedata.normalize("NFC", word).replace("’", "'").rstrip(".") or word


def is_title(word: str) -> bool:
    return word[0].isupper() and word.lower() in TITLES


def read_character_list(path: Path) -> set[Name]:
    names, faults = set(), []
    for number, line in enumerate(read_lines(path), start=1):
        cell = line.strip(",;\t ")
        name = tuple(map(normalise, cell.split()))
        if re.search(r"[,;\t]", cell):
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
