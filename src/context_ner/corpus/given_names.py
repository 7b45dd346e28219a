"""English given names, with their nicknames from `nicknames` and their sexes from Faker."""

from functools import cache

from nicknames import NickNamer

from context_ner.corpus.titles import ABBREVIATED_GIVEN_NAMES

# What diminutives end in: Annie, Bobby, Mattie.
_ENDINGS = ("ie", "ey", "y")


@cache
def _nicknames() -> NickNamer:
    return NickNamer()


@cache
def _names_by_sex() -> tuple[frozenset[str], frozenset[str]]:
    from faker.providers.person.en import Provider  # only a cast needs it

    return frozenset(Provider.first_names_male), frozenset(Provider.first_names_female)


def usual_sex(word: str) -> int:
    """Return 1 for a name that only men bear, -1 for one that only women bear, and else 0."""
    male, female = _names_by_sex()
    return (word in male) - (word in female)


def is_given_name(word: str) -> bool:
    return bool(_nicknames().nicknames_of(word) or _nicknames().canonicals_of(word))


@cache
def full_forms(word: str) -> tuple[str, ...]:
    """The names that it may be short for."""
    stem = next((word.removesuffix(end) for end in _ENDINGS if word.endswith(end)), None)
    spellings = {word, *(stem + end for end in _ENDINGS if stem)}
    forms = {form for spelling in spellings for form in _nicknames().canonicals_of(spelling)}
    forms.add(ABBREVIATED_GIVEN_NAMES.get(word, word))
    return tuple(sorted({form.title() for form in forms} - {word}))


def other_forms(word: str) -> list[str]:
    return [*full_forms(word), *sorted(form.title() for form in _nicknames().nicknames_of(word))]


def is_short_for(short: str, full: str) -> bool:
    """Lizzy, Eliza and E. are short for Elizabeth, and Wm. for William."""
    return full.startswith(short) if len(short) == 1 else full in full_forms(short)
