"""Decides which of a book's names refer to persons, and what sex those persons are."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping

from context_ner.corpus.given_names import usual_sex
from context_ner.names.parts import FEMALE, MALE, Parts, take_apart
from context_ner.names.usage import Usage

# Each piece of evidence on a name's sex is counted as votes. The name is male if at least this
# share of the votes are for male. The share is under half, because the pronoun that follows a man's
# name is often `her`.
MALE_SHARE = 0.35
USUAL_SEX_VOTES = 12  # a given name's usual sex counts as much as this many pronouns
INVOKED = {"God", "Gawd", "Christ", "Jesus", "Heaven", "Providence", "Nature", "Fate", "Jove"}


def personal_names(usage: Mapping[str, Usage]) -> Iterator[Parts]:
    """Yield the names that refer to a single person.

    Three kinds of name are left out: names of families, place names that were mistakenly tagged as
    persons, and forms of address.
    """
    names = {spelling: take_apart(spelling) for spelling in usage}
    surnames = {n.words[-1] for s, n in names.items() if n.words and usage[s].as_person}
    for spelling, name in names.items():
        used = usage[spelling]
        speaks_often = used.speaking >= 3 and 10 * used.speaking >= used.mentions
        mostly_speaks = name.words and used.mentions > 1 and 2 * used.speaking >= used.mentions
        if used.as_role or speaks_often or mostly_speaks:
            yield name
        elif 2 * used.as_person >= used.mentions and name.words and spelling not in INVOKED:
            last = name.words[-1]
            is_plural = last[-1] == "s" and not surnames.isdisjoint([last[:-1], last[:-2]])
            is_a_family = is_plural and (3 * used.as_thing >= used.mentions or used.mentions < 5)
            is_a_place = used.as_place > 1 and 6 * used.as_place > used.mentions
            is_a_thing = used.as_thing > 1 and 2 * used.as_thing > used.mentions
            is_plain = name.has_title or used.speaking or not (is_a_place or is_a_thing)
            if is_plain and not is_a_family and len(last) > 1 and not _is_two_names(name, usage):
                yield name


def _is_two_names(name: Parts, usage: Mapping[str, Usage]) -> bool:
    """Tell whether a name with a single mention is really two known names that are adjacent.

    An example is `Mrs. Allan Anne` in `she told Mrs. Allan Anne had gone`.
    """
    words = name.spelling.split()
    parts = [" ".join(words[:2]), " ".join(words[2:])]
    is_formal = bool(name.kinds & {"mister", "married", "unmarried"})
    first, second = (usage[part].mentions if part in usage else 0 for part in parts)
    are_names = first >= 10 and second >= (1 if len(words) > 3 else 10)
    return is_formal and are_names and usage[name.spelling].mentions == 1


def sex_of_first_words(names: Iterable[Parts], usage: Mapping[str, Usage]) -> dict[str, int]:
    """Map the first word of each name to MALE or FEMALE, if there is enough evidence.

    Titles are skipped, so the first word of `Mr. John Hale` is `John`. The main evidence is the
    usual sex of a given name, the title before a full name, and the pronouns after a name's
    mentions.
    """
    votes: dict[str, Counter[int]] = defaultdict(Counter)
    for name in filter(lambda name: name.words, names):
        used = usage[name.spelling]
        if len(name.words) > 1 and (sex := usual_sex(name.words[0])):
            votes[name.words[0]][sex] += USUAL_SEX_VOTES
        elif len(name.words) > 1 and name.words[0].endswith(("a", "ine", "ette")):
            votes[name.words[0]][FEMALE] += 2
        if not name.sex:
            votes[name.words[0]] += used.pronouns
        # A wife's title is ignored, because she may use her husband's given name, as in
        # `Mrs. John Hale`.
        elif len(name.words) > 1 and "married" not in name.kinds:
            votes[name.words[0]][name.sex] += 3 * used.mentions
    return {
        word: MALE if count[MALE] >= MALE_SHARE * (count[MALE] + count[FEMALE]) else FEMALE
        for word, count in votes.items()
        if count[MALE] + count[FEMALE] > 1
    }
