"""Normalises the typography of a book's tokens, which gives their "plain spelling".

The model reads the tokens in plain spelling, and names are counted in plain spelling too.

Plain spelling uses ASCII quotes, apostrophes and hyphens. It has no ligatures, invisible characters
or line breaks. Upper-case words get their ordinary case, so `MR. HALE` becomes `Mr. Hale`.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import lru_cache

import regex
from ftfy.fixes import fix_latin_ligatures

from context_ner.corpus.english import FUNCTION_WORDS
from context_ner.corpus.given_names import is_given_name
from context_ner.corpus.sentences import normalise_typography
from context_ner.corpus.titles import is_title
from context_ner.corpus.tokenising import APOSTROPHES, HYPHENS

Words = tuple[str, ...]

LONGEST_ACRONYM = 4
# The zero-width characters U+200C and U+200D are not removed, because they are part of the spelling
# in several writing systems.
_INVISIBLE = regex.compile(r"\xad\s*|(?![\u200c\u200d])\p{Cf}|(?!\s)\p{Cc}")
_PLAIN_MARKS = str.maketrans(dict.fromkeys(APOSTROPHES, "'") | dict.fromkeys(HYPHENS + "¬", "-"))
_WRAPPED = regex.compile(r"-\s*[\r\n]\s*")


def plain_spelling(sentences: Sequence[Sequence[str]]) -> list[Words]:
    counts = Counter(plain_characters(token) for tokens in sentences for token in tokens)
    plain = [tuple(_unwrapped(plain_characters(t), counts) for t in s) for s in sentences]
    usual = {word.upper(): word for word, _ in reversed(counts.most_common()) if _is_mixed(word)}
    return [
        _in_ordinary_case(words, usual, counts) if any(map(_is_in_capitals, words)) else words
        for words in plain
    ]


@lru_cache(maxsize=2**16)
def plain_characters(token: str) -> str:
    word = fix_latin_ligatures(_INVISIBLE.sub("", normalise_typography(token)))
    return word.translate(_PLAIN_MARKS) or token


def _unwrapped(word: str, counts: Mapping[str, int]) -> str:
    """Rejoin a word that was hyphenated at the end of a line.

    If the book has the same word without a hyphen elsewhere, the hyphen is removed. Otherwise the
    hyphen is kept in two cases: a capital follows it, as in `Anne-Marie`, or the book has the
    hyphenated word elsewhere.
    """
    if "\n" not in word and "\r" not in word:
        return word
    hyphenated, joined = _WRAPPED.sub("-", word), _WRAPPED.sub("", word)
    before_a_capital = regex.search(r"\p{Ll}-\s+\p{Lu}", word)
    return (
        hyphenated
        if joined not in counts and (before_a_capital or hyphenated in counts)
        else joined
    )


def _is_mixed(word: str) -> bool:
    return not word.islower() and not word.isupper()


def _is_in_capitals(word: str) -> bool:
    return word.isupper() and len(word.rstrip(".")) > 1


def _in_ordinary_case(words: Words, usual: Mapping[str, str], counts: Counter[str]) -> Words:
    """Give upper-case words, except acronyms, the case that they have elsewhere in the book."""

    def ordinary(index: int, word: str) -> str:
        neighbours = [*words[max(0, index - 1) : index], *words[index + 1 : index + 2]]
        is_among_capitals = any(map(_is_in_capitals, neighbours))
        if word == "'S" and is_among_capitals:
            return "'s"
        if not _is_in_capitals(word) or "." in word[:-1]:
            return word
        lower, titled = word.lower(), usual.get(word, word.title())
        is_common = lower in FUNCTION_WORDS or counts[lower] > counts[titled]
        follows_a_title = index > 0 and is_title(words[index - 1]) and lower not in FUNCTION_WORDS
        if is_title(word) or follows_a_title:
            return titled
        if is_common:
            is_acronym = words[index - 1] == "the" and not is_among_capitals
            if is_acronym:
                return word
            return lower if index > 0 else titled
        is_a_speaker = index == 0 and words[1:2] in ((".",), (":",))
        is_a_word = word in usual or len(word) > LONGEST_ACRONYM or is_given_name(titled)
        is_numeral = set(word) <= set("IVXLC")
        return (
            titled if not is_numeral and (is_a_word or is_a_speaker or is_among_capitals) else word
        )

    return tuple(ordinary(index, word) for index, word in enumerate(words))
