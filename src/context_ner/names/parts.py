"""Takes a person's name apart into its titles and its other words."""

import re
from dataclasses import dataclass
from itertools import takewhile

from context_ner.corpus import titles
from context_ner.corpus.given_names import is_short_for, usual_sex

MALE, FEMALE = 1, -1
KINDS_OF_TITLE = {
    "mister": titles.MISTER,
    "married": titles.MARRIED,
    "unmarried": titles.UNMARRIED,
    "noble": titles.NOBLEMEN | titles.NOBLEWOMEN,
    "rank": titles.RANKS,
    "doctor": frozenset({"doctor", "dr"}),
}
LINKS = {*titles.PARTICLES, "of", "the", "st", "saint"}
HONORIFIC = re.compile(rf"-({'|'.join(sorted(titles.HONORIFICS))})\b")
# A NER model may mistake these words for given names.
ENDEARMENTS = {"Poor", "Dear", "Dearest", "Old"}

# Words that describe a person, as in `Little John`. Some of them are also given names.
EPITHETS = {"Big", "Black", "Little", "Long", "Red", "Young"}


@dataclass(frozen=True)
class Parts:
    """A person's name as it is spelt, with its words and titles."""

    spelling: str
    words: tuple[str, ...]  # without titles, particles and full stops
    titles: frozenset[str]  # in lower case, with abbreviations written out
    kinds: frozenset[str]  # the kinds of title that the name has, as keys of KINDS_OF_TITLE
    sex: int  # MALE or FEMALE if its titles show the sex, and otherwise 0
    is_junior: bool

    @property
    def has_title(self) -> bool:
        return bool(self.titles)


def take_apart(spelling: str) -> Parts:
    tokens = HONORIFIC.sub("", spelling).replace(".", " ").replace(",", " ").split()
    if len(tokens) > 1 and tokens[0] in ENDEARMENTS:
        del tokens[0]
    own = [token.lower() for token in takewhile(titles.is_title, tokens)]
    if len(own) == len(tokens) > 1:  # in `Miss King` or `Mr. Bishop`, the last title is a surname
        own.pop()
    rest = [token for token in tokens[len(own) :] if token.lower() not in LINKS]
    # The title `M.` (Monsieur) is not used to find the sex or the kind of title, because the `M.`
    # in `M. Gardiner` could also be an initial.
    telling = set(own) - {"m"}
    if telling & titles.FEMALE_TITLES:
        sex = FEMALE
    elif telling & (titles.MALE_TITLES | titles.RANKS):
        sex = MALE
    else:
        sex = 0
    return Parts(
        spelling,
        tuple(word for word in rest if word not in titles.JUNIOR | titles.SENIOR),
        frozenset(titles.WRITTEN_OUT.get(title, title) for title in own),
        frozenset(kind for kind, words in KINDS_OF_TITLE.items() if telling & words),
        sex,
        not titles.JUNIOR.isdisjoint(rest),
    )


def are_forms_of_one_name(first: str, second: str) -> bool:
    return first == second or is_short_for(first, second) or is_short_for(second, first)


def is_shortening_of(short: tuple[str, ...], full: tuple[str, ...]) -> bool:
    """Tell whether the name `short` can be a shorter form of the name `full`.

    Both names must have several words. The shorter form may use nicknames, and may lack middle
    names.
    """
    are_given_names = usual_sex(short[0]) and usual_sex(full[0]) and full[0] not in EPITHETS
    if are_given_names and not are_forms_of_one_name(short[0], full[0]):
        return False  # Walter Hale is not William Walter Hale
    if full[: len(short)] == short or full[-len(short) :] == short:
        return True
    remaining = iter(full[:-1])  # an iterator, so that the words must match in order
    return short[-1] == full[-1] and all(
        any(are_forms_of_one_name(word, other) for other in remaining) for word in short[:-1]
    )
