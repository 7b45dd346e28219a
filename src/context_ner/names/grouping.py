"""Groups a book's names into characters.

Names are placed from the fullest to the barest. Each joins the character that fits it best, or
starts a new one, so one wrong name can never join two characters to each other.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

from context_ner.corpus.given_names import is_short_for, other_forms
from context_ner.names.parts import FEMALE, MALE, Parts, is_shortening_of, take_apart
from context_ner.names.usage import Usage

# These were chosen on half of the novels that docs/tagging.md scores.
MALE_SHARE = 0.35  # of the pronouns after a name. Even after a man's name, many are `her`
BESIDE_SHARE = 0.1  # two names that meet in one sentence more often are two people
BESIDE_SHARE_IF_DOUBTFUL = 0.04
NEARBY_SHARE = 0.25  # a nickname has its full name nearby at least this often
WELL_KNOWN = 10  # mentions
MOST_NAMESAKES = 50  # that a name is compared with, so that a long list takes no long time

NEVER_TOGETHER = [{"married", "unmarried"}, {"married", "noble"}, {"mister", "noble"}]
INVOKED = {"God", "Gawd", "Christ", "Jesus", "Heaven", "Providence", "Nature", "Fate", "Jove"}


@dataclass(eq=False)
class _Character:
    names: list[Parts] = field(default_factory=list)
    sex: int = 0
    kinds: set[str] = field(default_factory=set)  # of title

    @property
    def full_names(self) -> list[Parts]:
        return [name for name in self.names if len(name.words) > 1]


def group_names(usage: Mapping[str, Usage]) -> dict[str, str]:
    """The character of each name that stands for one. A character is called by one of its names."""
    return _Grouping(usage).run()


class _Grouping:
    def __init__(self, usage: Mapping[str, Usage]) -> None:
        self.usage = usage
        self.names = list(_personal_names(usage))
        self.by_word: dict[str, list[_Character]] = defaultdict(list)
        self.characters: list[_Character] = []
        full = [name for name in self.names if len(name.words) > 1]
        self.surnames = {name.words[-1] for name in full}
        self.given = {name.words[0] for name in full}
        self.formal = {n.words for n in self.names if n.kinds & {"mister", "rank", "doctor"}}
        self.families = defaultdict(list)
        for name in filter(lambda name: name.words, self.names):
            self.families[name.words[-1]].append(name.spelling)
        self.sex_of = _sex_of_first_words(self.names, usage)

    def run(self) -> dict[str, str]:
        for name in sorted(self.names, key=self._turn):
            scores = {c: self._fit(name, c) for c in self._candidates(name)}
            character = max(scores, key=scores.__getitem__, default=None)
            if not character or scores[character] <= 0:
                self.characters.append(character := _Character())
            character.kinds |= name.kinds
            character.names.append(name)
            character.sex = character.sex or self._sex(name)
            for word in name.words:
                if character not in self.by_word[word][:MOST_NAMESAKES]:
                    self.by_word[word].append(character)
        return {n.spelling: self._called(c) for c in self.characters for n in c.names}

    def _turn(self, name: Parts) -> tuple[int, int, bool, bool, int, str]:
        """Given names go before `Miss Hale`, to show which sister is near. `Hale` goes last."""
        if len(name.words) > 1:
            stage = 0
        elif name.words and self._is_given(name):
            stage = 1
        else:
            stage = 2 if name.has_title else 3
        count = self.usage[name.spelling].mentions
        is_a_wife = "married" in name.kinds
        return stage, -len(name.words), not name.has_title, is_a_wife, -count, name.spelling

    def _is_given(self, name: Parts) -> bool:
        [word] = name.words
        if name.has_title:
            return word in self.given - self.surnames and "rank" not in name.kinds
        return word in self.given and name.words not in self.formal

    def _sex(self, name: Parts) -> int:
        return name.sex or (self.sex_of.get(name.words[0], 0) if name.words else 0)

    def _candidates(self, name: Parts) -> list[_Character]:
        words = [*name.words, *(form for word in name.words[:1] for form in other_forms(word))]
        return list(dict.fromkeys(c for word in words for c in self.by_word[word][:MOST_NAMESAKES]))

    def _fit(self, name: Parts, character: _Character) -> float:
        """How well the name fits the character, and 0 or less if it cannot be theirs."""
        kinds = name.kinds | character.kinds
        if any(pair <= kinds and not pair <= name.kinds for pair in NEVER_TOGETHER):
            return 0
        if name.is_junior != character.names[0].is_junior:
            return 0
        if len(name.words) > 1:
            return self._fit_of_full_name(name, character)
        return max(self._fit_of_given_name(name, character), self._fit_of_surname(name, character))

    def _fit_of_full_name(self, name: Parts, character: _Character) -> float:
        forms = [full for full in character.full_names if is_shortening_of(name.words, full.words)]
        if not forms or self._sex(name) * character.sex < 0:
            return 0
        is_exact = any(set(name.words) <= set(full.words) for full in forms)
        # Sir Thomas Hale and Tom Hale are father and son.
        differs_in_rank = ("noble" in name.kinds) != ("noble" in character.kinds)
        if not is_exact and (differs_in_rank or self._are_two(name, character)):
            return 0
        return self._mentions(character) * (1 if is_exact else 0.1)

    def _fit_of_given_name(self, name: Parts, character: _Character) -> float:
        [word] = name.words
        may_be_a_surname = word in self.surnames or name.words in self.formal
        if name.has_title and may_be_a_surname and not self._is_given(name):
            return 0
        given = {w for full in character.full_names for w in full.words[:-1]}
        if character.full_names or character.kinds <= {"noble"}:
            given |= {other.words[0] for other in character.names}
            given -= {full.words[-1] for full in character.full_names}
        nearby, _ = self._meetings(name, character)
        is_far = 2 * nearby < self.usage[name.spelling].mentions
        if is_far and "noble" in character.names[0].kinds and not name.has_title:
            return 0  # Kitty is not Lady Catherine, though Harry is the Lord Henry who is near him
        if word in given:
            if name.sex * character.sex < 0 or self._are_two(name, character):
                return 0
            is_her_husbands = "married" in character.kinds and self._sex(name) != FEMALE
            if is_her_husbands or self._is_only_a_namesake(name, character):
                return 0
            is_same_rank = ("noble" in name.kinds) == ("noble" in character.kinds)
            return (self._mentions(character) + 3 * nearby) * (1 if is_same_rank else 0.3)
        rarer = min(self.usage[name.spelling].mentions, self._mentions(character))
        usual = self._commonest(character).words[0]
        is_a_nickname = any(is_short_for(word, full) for full in given) or is_short_for(usual, word)
        if not is_a_nickname or nearby < NEARBY_SHARE * rarer or name.sex * character.sex < 0:
            return 0
        is_doubtful = self._are_two(name, character, BESIDE_SHARE_IF_DOUBTFUL)
        is_a_surname = not character.full_names and character.names[0].words in self.formal
        return 0 if is_doubtful or is_a_surname else nearby * 0.3

    def _is_only_a_namesake(self, name: Parts, character: _Character) -> bool:
        """A frequent `Mary` is not the passing `Mary King`, whose family is seldom near her."""
        used = self.usage[name.spelling]
        family = {s for n in character.full_names[:1] for s in self.families[n.words[-1]]}
        others = family - {other.spelling for other in character.names}
        is_passing = self._mentions(character) <= 2 and 10 <= used.mentions < 100
        is_seldom_near = 5 * sum(used.nearby[spelling] for spelling in family) < used.mentions
        return bool(others) and is_passing and is_seldom_near

    def _fit_of_surname(self, name: Parts, character: _Character) -> float:
        if all(name.words != other.words[-1:] for other in character.names):
            return 0
        if character.full_names and all(name.words != n.words[-1:] for n in character.full_names):
            return 0
        nearby, beside = self._meetings(name, character)
        mentions = self._mentions(character)
        if self._are_two(name, character):
            return 0
        if not name.has_title:
            # A surname alone is nearly always a man's.
            is_hers = self.usage[name.spelling].pronouns[MALE] == 0 and self._sex(name) == FEMALE
            if character.sex == FEMALE and not is_hers:
                return 0.001 * (len(self.by_word[name.words[0]]) == 1)
            return mentions + 3 * nearby
        if name.sex * character.sex < 0 or self._is_a_relative(name, character):
            return 0
        is_known = character.sex and mentions > 2
        return max(0.1, nearby - 3 * beside) / (mentions + 10) * (1 if is_known else 0.3)

    def _is_a_relative(self, name: Parts, character: _Character) -> bool:
        """Whether a title and surname stand for someone else of the character's family."""
        if not character.full_names and name.kinds != character.kinds:
            return bool(name.kinds and character.kinds)
        if "noble" in name.kinds | character.kinds:
            return name.kinds != character.kinds
        if "married" in name.kinds:
            is_doubtful = self._are_two(name, character, BESIDE_SHARE_IF_DOUBTFUL, slack=0)
            is_his_name = self.sex_of.get(character.names[0].words[0]) == MALE
            if "married" in character.kinds:
                return (
                    is_his_name and self._mentions(character) > self.usage[name.spelling].mentions
                )
            return is_doubtful or character.sex != FEMALE
        if "mister" in name.kinds:
            is_doubtful = self._are_two(name, character, BESIDE_SHARE_IF_DOUBTFUL)
            return (
                is_doubtful or self._is_younger(name, character) or self._is_a_son(name, character)
            )
        return bool(name.kinds & {"rank", "doctor"} and character.kinds - name.kinds)

    def _is_younger(self, name: Parts, character: _Character) -> bool:
        """A man's full name comes first. Once Mr. Hale is well known, Mr. John Hale is another."""
        full = [(other, self.usage[other.spelling]) for other in character.full_names]
        titled = sum(used.mentions for other, used in full if "mister" in other.kinds)
        introduced = min((used.sentences[0] for _, used in full), default=0)
        return (
            titled > 1
            and bisect_left(self.usage[name.spelling].sentences, introduced) >= WELL_KNOWN
        )

    def _is_a_son(self, name: Parts, character: _Character) -> bool:
        """Beside a Mr. and a Mrs. Hale, a Hale who nearly always goes by his given name."""
        wife = self.usage.get(f"Mrs. {name.words[0]}")
        given = (other for other in character.names if name.words[0] not in other.words)
        share = sum(self.usage[other.spelling].mentions for other in given) / self._mentions(
            character
        )
        is_a_couple = wife and 3 * wife.mentions >= self.usage[name.spelling].mentions
        return bool(is_a_couple) and share >= 0.75 and "mister" not in character.kinds

    def _are_two(
        self, name: Parts, character: _Character, share: float = BESIDE_SHARE, slack: int = 1
    ) -> bool:
        nearby, beside = self._meetings(name, character)
        return beside > slack + share * nearby

    def _meetings(self, name: Parts, character: _Character) -> tuple[int, int]:
        usage, others = self.usage[name.spelling], [other.spelling for other in character.names]
        return sum(usage.nearby[o] for o in others), sum(usage.beside[o] for o in others)

    def _mentions(self, character: _Character) -> int:
        return sum(self.usage[name.spelling].mentions for name in character.names)

    def _commonest(self, character: _Character) -> Parts:
        return max(character.names, key=lambda name: self.usage[name.spelling].mentions)

    def _called(self, character: _Character) -> str:
        """The commonest name, or a fuller form of it that is more than a chance mention."""
        commonest = self._commonest(character)

        def merit(name: Parts) -> tuple[bool, int]:
            return name.has_title == commonest.has_title, self.usage[name.spelling].mentions

        fuller = [
            name
            for name in character.full_names
            if set(commonest.words) <= set(name.words)
            if self.usage[name.spelling].mentions > 1
            or (name.words[0] == commonest.words[0] and len(self.families[name.words[-1]]) > 1)
        ]
        return max(fuller, key=merit, default=commonest).spelling


def _personal_names(usage: Mapping[str, Usage]) -> Iterator[Parts]:
    """Leaves out families, places that were taken for people, and forms of address."""
    names = {spelling: take_apart(spelling) for spelling in usage}
    surnames = {n.words[-1] for s, n in names.items() if n.words and usage[s].as_person}
    for spelling, name in names.items():
        used = usage[spelling]
        speaks_often = used.speaking >= 3 and 10 * used.speaking >= used.mentions
        if speaks_often or (
            name.words and used.mentions > 1 and 2 * used.speaking >= used.mentions
        ):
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
    """Such as the chance `Mrs. Allan Anne` of `she told Mrs. Allan Anne had gone`."""
    words = name.spelling.split()
    parts = [" ".join(words[:2]), " ".join(words[2:])]
    is_formal = bool(name.kinds & {"mister", "married", "unmarried"})
    first, second = (usage[part].mentions if part in usage else 0 for part in parts)
    are_names = first >= 10 and second >= (1 if len(words) > 3 else 10)
    return is_formal and are_names and usage[name.spelling].mentions == 1


def _sex_of_first_words(names: Iterable[Parts], usage: Mapping[str, Usage]) -> dict[str, int]:
    """From the titles of full names, and from the pronouns that follow."""
    votes: dict[str, Counter[int]] = defaultdict(Counter)
    for name in filter(lambda name: name.words, names):
        used = usage[name.spelling]
        if len(name.words) > 1 and name.words[0].endswith(("a", "ine", "ette")):
            votes[name.words[0]][FEMALE] += 2
        if not name.sex:
            votes[name.words[0]] += used.pronouns
        elif len(name.words) > 1 and "married" not in name.kinds:  # she may bear his given name
            votes[name.words[0]][name.sex] += 3 * used.mentions
    return {
        word: MALE if count[MALE] >= MALE_SHARE * (count[MALE] + count[FEMALE]) else FEMALE
        for word, count in votes.items()
        if count[MALE] + count[FEMALE] > 1
    }
