"""Looks up the nicknames and the usual sex of English given names.

The nicknames come from the package `nicknames`, and the sexes come from the package Faker.
"""

from functools import cache

from nicknames import NickNamer

from context_ner.corpus.titles import ABBREVIATED_GIVEN_NAMES

# The endings of diminutives, as in Annie, Bobby and Mattie.
_ENDINGS = ("ie", "ey", "y")


@cache
def _nicknames() -> NickNamer:
    return NickNamer()


@cache
def _names_by_sex() -> tuple[frozenset[str], frozenset[str]]:
    # Faker is imported late, because it is needed only to group a novel's names into characters.
    from faker.providers.person.en import Provider

    return frozenset(Provider.first_names_male), frozenset(Provider.first_names_female)


def usual_sex(word: str) -> int:
    """Return 1 for a name that only men bear, -1 for one that only women bear, and otherwise 0."""
    male, female = _names_by_sex()
    if word in male and word not in female:
        return 1
    if word in female and word not in male:
        return -1
    return 0


def is_given_name(word: str) -> bool:
    return bool(_nicknames().nicknames_of(word) or _nicknames().canonicals_of(word))


@cache
def full_forms(word: str) -> tuple[str, ...]:
    """Return the given names that `word` may be short for."""
    stem = next((word.removesuffix(end) for end in _ENDINGS if word.endswith(end)), None)
    spellings = {word, *(stem + end for end in _ENDINGS if stem)}
    forms = {form for spelling in spellings for form in _nicknames().canonicals_of(spelling)}
    forms.add(ABBREVIATED_GIVEN_NAMES.get(word, word))
    return tuple(sorted({form.title() for form in forms} - {word}))


def other_forms(word: str) -> list[str]:
    """Return the full forms and the nicknames of a given name."""
    return [*full_forms(word), *sorted(form.title() for form in _nicknames().nicknames_of(word))]


def is_short_for(short: str, full: str) -> bool:
    """Return whether `short` is a short form of the given name `full`.

    For example, Lizzy, Eliza and the initial E are short for Elizabeth. Abbreviations count too,
    such as Wm for William.
    """
    return full.startswith(short) if len(short) == 1 else full in full_forms(short)
