"""Finds roles: capitalised common nouns that name a character, such as the Duchess or the Cook.

A NER model mostly leaves such nouns untagged, because they are not proper names.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from context_ner.corpus.english import FUNCTION_WORDS
from context_ner.corpus.titles import is_title
from context_ner.names.verbs import acts, speaks

LONGEST_ROLE = 3  # words
FEWEST_MENTIONS = 3
# A "deed" is a mention as a speaker (`said the Cook`) or as the subject of a human action
# (`the Cook smiled`).
FEWEST_DEEDS = 2
# At least this share of a noun's mentions must be deeds, unless it is a title such as `Count`.
LEAST_SHARE_OF_DEEDS = 0.1
# These nouns are not characters. They speak only in quotations, as in `said the Lord`.
NO_ROLES = {("Lord",), ("Almighty",), ("Bible",)}


def find_roles(text: Sequence[Sequence[str]]) -> dict[int, list[range]]:
    """Map a sentence's index to the token ranges of the roles in that sentence.

    A capitalised noun after `the` is a role if it recurs in the text and sometimes speaks or acts.
    """
    places = defaultdict(list)
    deeds: Counter[tuple[str, ...]] = Counter()
    for number, words in enumerate(text):
        for span in _capitalised_after_the(words):
            noun = tuple(words[span.start : span.stop])
            places[noun].append((number, span))
            if speaks(words, span.start, span.stop) or acts(words, span.stop):
                deeds[noun] += 1
    roles = defaultdict(list)
    for noun, found in places.items():
        recurs = len(found) >= FEWEST_MENTIONS and deeds[noun] >= FEWEST_DEEDS
        is_a_person = is_title(noun[-1]) or deeds[noun] >= LEAST_SHARE_OF_DEEDS * len(found)
        if recurs and is_a_person and noun not in NO_ROLES:
            for number, span in found:
                roles[number].append(span)
    return roles


def _capitalised_after_the(words: Sequence[str]) -> Iterator[range]:
    for start in (n + 1 for n, word in enumerate(words) if word in ("the", "The")):
        end = start
        while end < len(words) and _is_a_capitalised_noun(words[end]):
            end += 1
        following = words[end : end + 2]
        goes_on = len(following) == 2 and following[0] == "of" and following[1].istitle()
        if 0 < end - start <= LONGEST_ROLE and not goes_on:
            yield range(start, end)


def _is_a_capitalised_noun(word: str) -> bool:
    return word[0].isupper() and not word.isupper() and word.lower() not in FUNCTION_WORDS
