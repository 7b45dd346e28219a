"""Groups a book's names by the character that they refer to.

The names are assigned one at a time, starting with full names and ending with bare titles. A full
name has at least two words besides its titles, as `Jane Hale` does. Each name joins the character
that fits it best, or starts a new character. Two existing characters are never merged, so one
wrongly assigned name cannot join them.

The evidence comes from usage.py, which counts two ways in which names occur together. Two mentions
are `nearby` if they are at most ten sentences apart. They are `beside` each other if they are in
the same sentence, with no quotation mark between them. Names that are often beside each other
usually belong to different people.
"""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from context_ner.corpus.given_names import is_short_for, other_forms
from context_ner.names.parts import FEMALE, MALE, Parts, is_shortening_of
from context_ner.names.persons import personal_names, sex_of_first_words
from context_ner.names.usage import Usage

# The thresholds below were tuned on the 14 development novels that docs/tagging.md describes.

# Two names belong to different people if their `beside` count is clearly more than this share of
# their `nearby` count.
BESIDE_SHARE = 0.1
# This stricter share applies if the evidence that a name fits a character is weak.
BESIDE_SHARE_IF_DOUBTFUL = 0.04
# A nickname joins a character only if the two are often nearby. Their `nearby` count must reach
# this share of the nickname's mentions, or of the character's mentions if those are fewer.
NEARBY_SHARE = 0.25
WELL_KNOWN = 10  # A name with at least this many mentions is well known to the reader.
# A character is hardly mentioned compared with a name if the character has at most this many
# mentions for each mention of the name.
HARDLY_MENTIONED = 0.05
# A name may fit a second character besides the best-fitting one. The second character is a rival if
# it is called by that name at least this share as often as the best-fitting character is.
RIVAL_SHARE = 0.25
# Only this many characters are tried for each word or title, so that long lists of names stay fast.
MOST_NAMESAKES = 50

# One character cannot have both kinds of title in any of these pairs.
NEVER_TOGETHER = [{"married", "unmarried"}, {"married", "noble"}, {"mister", "noble"}]

MONARCHS = {"emperor", "empress", "king", "queen"}


@dataclass(eq=False)
class _Character:
    names: list[Parts] = field(default_factory=list)
    # MALE (1), FEMALE (-1), or 0 if unknown. Two sexes conflict if their product is negative.
    sex: int = 0
    kinds: set[str] = field(default_factory=set)  # the kinds of title that its names have

    @property
    def full_names(self) -> list[Parts]:
        return [name for name in self.names if len(name.words) > 1]


def group_names(usage: Mapping[str, Usage]) -> dict[str, str]:
    """Map each name that refers to a person to the character that it refers to.

    Each character is represented by one of its own names.
    """
    return _Grouping(usage).run()


class _Grouping:
    def __init__(self, usage: Mapping[str, Usage]) -> None:
        self.usage = usage
        self.names = list(personal_names(usage))
        self.by_word: dict[str, list[_Character]] = defaultdict(list)
        self.by_title: dict[str, list[_Character]] = defaultdict(list)
        self.characters: list[_Character] = []
        full = [name for name in self.names if len(name.words) > 1]
        self.surnames = {name.words[-1] for name in full}
        self.given = {name.words[0] for name in full}
        self.formal = {n.words for n in self.names if n.kinds & {"mister", "rank", "doctor"}}
        self.families = defaultdict(list)
        for name in filter(lambda name: name.words, self.names):
            self.families[name.words[-1]].append(name.spelling)
        self.sex_of = sex_of_first_words(self.names, usage)

    def run(self) -> dict[str, str]:
        for name in sorted(self.names, key=self._turn):
            character = self._bearer_of(name)
            if not character:
                character = _Character()
                self.characters.append(character)
            # If `Sir Henry` is rare and `Henry Hale` is frequent, the title must not mark Henry
            # Hale as a nobleman.
            is_stray = 3 * self._count(name) < self._mentions(character) and len(name.words) < 2
            if not (is_stray and "noble" in name.kinds):
                character.kinds |= name.kinds
            character.names.append(name)
            character.sex = character.sex or self._sex(name)
            for index, keys in (self.by_word, name.words), (self.by_title, name.titles):
                for key in keys:
                    if character not in index[key][:MOST_NAMESAKES]:
                        index[key].append(character)
        return {n.spelling: self._called(c) for c in self.characters for n in c.names}

    def _bearer_of(self, name: Parts) -> _Character | None:
        """Return the character that the name fits best, or None if the evidence is too weak."""
        fits = {c: fit for c in self._candidates(name) if (fit := self._fit(name, c)) > 0}
        if not fits:
            return None
        best = max(fits, key=fits.__getitem__)
        count, known = self._count(name), self._mentions(best)
        is_frequent = count >= max(WELL_KNOWN, 2 * known)
        if len(name.words) > 1 or (name.words and not is_frequent):
            return best
        # The name is now either a title alone or a frequent one-word name, and both need more
        # evidence. A title alone says little about who is meant. A frequent name would supply most
        # of the mentions of the character that it joins.
        if any(self._is_a_rival(name, best, other) for other in self._candidates(name)):
            return None
        # A frequent `Jane` joins a `Jane Hale` who is mentioned only once. But a frequent
        # `Mr. Hale` does not join a `John Hale` who is mentioned only once, because Mr. Hale may be
        # John's father.
        may_be_another = name.has_title and not (
            name.words and any(other.has_title for other in best.names)
        )
        return None if may_be_another and known <= HARDLY_MENTIONED * count else best

    def _is_a_rival(self, name: Parts, best: _Character, other: _Character) -> bool:
        """Tell whether the name could refer to the character `other` instead of to `best`.

        That is so only if `other` is also often called by this name.
        """
        if other is best or self._sex(name) * other.sex < 0 or self._titles_clash(name, other):
            return False
        if ("noble" in name.kinds) != ("noble" in other.kinds) or "married" in other.kinds:
            return False
        bear_the_title = [any(name.titles <= n.titles for n in c.names) for c in (best, other)]
        if bear_the_title == [True, False]:
            return False
        # Two female characters who are never named near each other may be the same woman, before
        # and after her marriage.
        meet = any(self._meetings(own, other)[0] for own in best.full_names)
        if best.sex == other.sex == FEMALE and not meet:
            return False
        least = max(2, RIVAL_SHARE * self._times_borne(name, best))
        return self._times_borne(name, other) >= least

    def _times_borne(self, name: Parts, character: _Character) -> int:
        """Count the character's mentions that have this given name, surname or title."""
        if not name.words:
            return sum(self._count(own) for own in character.names if name.titles <= own.titles)
        [word] = name.words
        place = 0 if word in self.given and not (name.has_title and word in self.surnames) else -1
        return sum(self._count(own) for own in character.full_names if own.words[place] == word)

    def _turn(self, name: Parts) -> tuple[int, int, bool, bool, int, str]:
        """Return the key that sorts names into the order in which they are assigned.

        The order is: full names (`Jane Hale`), given names (`Jane`), surnames with a title
        (`Miss Hale`), surnames alone (`Hale`), and titles alone (`the Colonel`). Given names come
        before `Miss Hale` because the given names near `Miss Hale` show which of the sisters she
        is.
        """
        if len(name.words) > 1:
            stage = 0
        elif not name.words:
            stage = 4
        elif self._is_given(name):
            stage = 1
        else:
            stage = 2 if name.has_title else 3
        is_a_wife = "married" in name.kinds
        count = self._count(name)
        return stage, -len(name.words), not name.has_title, is_a_wife, -count, name.spelling

    def _is_given(self, name: Parts) -> bool:
        """Tell whether a name of one word is a given name, and not a surname."""
        [word] = name.words
        if name.has_title:
            return word in self.given - self.surnames and "rank" not in name.kinds
        return word in self.given and name.words not in self.formal

    def _sex(self, name: Parts) -> int:
        return name.sex or (self.sex_of.get(name.words[0], 0) if name.words else 0)

    def _candidates(self, name: Parts) -> list[_Character]:
        """Return the characters who share a word or a nickname with the name.

        For a title alone, return the characters who have that title.
        """
        if not name.words:
            return [
                c for title in sorted(name.titles) for c in self.by_title[title][:MOST_NAMESAKES]
            ]
        words = [*name.words, *(form for word in name.words[:1] for form in other_forms(word))]
        return list(dict.fromkeys(c for word in words for c in self.by_word[word][:MOST_NAMESAKES]))

    def _fit(self, name: Parts, character: _Character) -> float:
        """Score how well the name fits the character. A score of 0 or less rules it out."""
        if self._titles_clash(name, character) or name.is_junior != character.names[0].is_junior:
            return 0
        if not name.words:
            return 0 if self._are_two(name, character) else self._times_borne(name, character)
        if len(name.words) > 1:
            return self._fit_of_full_name(name, character)
        return max(self._fit_of_given_name(name, character), self._fit_of_surname(name, character))

    def _titles_clash(self, name: Parts, character: _Character) -> bool:
        kinds = name.kinds | character.kinds
        return any(pair <= kinds and not pair <= name.kinds for pair in NEVER_TOGETHER)

    def _fit_of_full_name(self, name: Parts, character: _Character) -> float:
        forms = [full for full in character.full_names if is_shortening_of(name.words, full.words)]
        if not forms or self._sex(name) * character.sex < 0:
            return 0
        is_exact = any(set(name.words) <= set(full.words) for full in forms)
        # A noble title on only one of the names suggests two people. For example, Sir Thomas Hale
        # and Tom Hale are father and son.
        differs_in_rank = ("noble" in name.kinds) != ("noble" in character.kinds)
        if not is_exact and (differs_in_rank or self._are_two(name, character)):
            return 0
        return self._mentions(character) * (1 if is_exact else 0.1)

    def _fit_of_given_name(self, name: Parts, character: _Character) -> float:
        [word] = name.words
        may_be_a_surname = word in self.surnames or name.words in self.formal
        if name.has_title and may_be_a_surname and not self._is_given(name):
            return 0
        given = set()
        if character.full_names or character.kinds <= {"noble"}:
            given = {other.words[0] for other in character.names}
            given -= {full.words[-1] for full in character.full_names}
        nearby, _ = self._meetings(name, character)
        is_far = 2 * nearby < self._count(name)
        if is_far and "noble" in character.names[0].kinds and not name.has_title:
            # A name without a title joins a noble character only if it often occurs near that
            # character's names. So `Kitty` does not join `Lady Catherine` if the two are seldom
            # near each other, whereas `Harry` joins a `Lord Henry` who is often near.
            return 0
        if is_far and name.titles & MONARCHS and "noble" not in character.kinds:
            return 0  # King George is not the sailor George Hale
        if word in given:
            if name.sex * character.sex < 0 or self._are_two(name, character):
                return 0
            is_her_husbands = "married" in character.kinds and self._sex(name) != FEMALE
            if is_her_husbands or self._is_only_a_namesake(name, character):
                return 0
            is_same_rank = ("noble" in name.kinds) == ("noble" in character.kinds)
            return (self._mentions(character) + 3 * nearby) * (1 if is_same_rank else 0.3)
        rarer = min(self._count(name), self._mentions(character))
        usual = self._commonest(character).words[0]
        is_a_nickname = any(is_short_for(word, full) for full in given) or is_short_for(usual, word)
        if not is_a_nickname or nearby < NEARBY_SHARE * rarer or name.sex * character.sex < 0:
            return 0
        is_doubtful = self._are_two(name, character, BESIDE_SHARE_IF_DOUBTFUL)
        is_a_surname = not character.full_names and character.names[0].words in self.formal
        return 0 if is_doubtful or is_a_surname else nearby * 0.3

    def _is_only_a_namesake(self, name: Parts, character: _Character) -> bool:
        """Tell whether a frequent given name matches a minor character's given name only by chance.

        Suppose that `Mary` is frequent, and that `Mary King` is mentioned only once or twice. They
        are different people if the members of the King family are seldom named near `Mary`.
        """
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
            # A surname without a title nearly always refers to a man.
            is_hers = self.usage[name.spelling].pronouns[MALE] == 0 and self._sex(name) == FEMALE
            if character.sex == FEMALE and not is_hers:
                is_the_only_bearer = len(self.by_word[name.words[0]]) == 1
                return 0.001 if is_the_only_bearer else 0.0
            return mentions + 3 * nearby
        if name.sex * character.sex < 0 or self._is_a_relative(name, character):
            return 0
        is_known = character.sex and mentions > 2
        return max(0.1, nearby - 3 * beside) / (mentions + 10) * (1 if is_known else 0.3)

    def _is_a_relative(self, name: Parts, character: _Character) -> bool:
        """Tell whether a name such as `Mrs. Hale` refers to a relative of the character instead."""
        if not character.full_names and name.kinds != character.kinds:
            return bool(name.kinds and character.kinds)
        if "noble" in name.kinds | character.kinds:
            return name.kinds != character.kinds
        if "married" in name.kinds:
            is_doubtful = self._are_two(name, character, BESIDE_SHARE_IF_DOUBTFUL, slack=0)
            is_his_name = self.sex_of.get(character.names[0].words[0]) == MALE
            if "married" in character.kinds:
                # If the book has both a Mr. Hale and a John Hale, then `Mrs. Hale` and
                # `Mrs. John Hale` are the wives of two different men.
                men = f"Mr. {name.words[0]}", " ".join(character.names[0].words)
                has_two_men = all(man in self.usage for man in men)
                return is_his_name and (
                    has_two_men or self._mentions(character) > self._count(name)
                )
            return is_doubtful or character.sex != FEMALE
        if "mister" in name.kinds:
            if character.kinds & {"rank", "doctor"} and "mister" not in character.kinds:
                return True
            is_doubtful = self._are_two(name, character, BESIDE_SHARE_IF_DOUBTFUL)
            return (
                is_doubtful or self._is_younger(name, character) or self._is_a_son(name, character)
            )
        return bool(name.kinds & {"rank", "doctor"} and character.kinds - name.kinds)

    def _is_younger(self, name: Parts, character: _Character) -> bool:
        """Tell whether a name like `Mr. Hale` refers to an older man than the character.

        A book usually gives a man's full name when it introduces him. So if `Mr. John Hale` first
        appears after many mentions of `Mr. Hale`, the two names refer to different men.
        """
        full = [(other, self.usage[other.spelling]) for other in character.full_names]
        titled = sum(used.mentions for other, used in full if "mister" in other.kinds)
        introduced = min((used.sentences[0] for _, used in full), default=0)
        return (
            titled > 1
            and bisect_left(self.usage[name.spelling].sentences, introduced) >= WELL_KNOWN
        )

    def _is_a_son(self, name: Parts, character: _Character) -> bool:
        """Tell whether a name like `Mr. Hale` refers to the character's father.

        Mr. Hale is assumed to be the father if the book also has a Mrs. Hale, and if the character
        is nearly always called by his given name.
        """
        wife = self.usage.get(f"Mrs. {name.words[0]}")
        given = (other for other in character.names if name.words[0] not in other.words)
        share = sum(self._count(other) for other in given) / self._mentions(character)
        is_a_couple = wife and 3 * wife.mentions >= self._count(name)
        return bool(is_a_couple) and share >= 0.75 and "mister" not in character.kinds

    def _are_two(
        self, name: Parts, character: _Character, share: float = BESIDE_SHARE, slack: int = 1
    ) -> bool:
        """Tell whether the name and the character are two different people.

        They are different people if the name is too often `beside` one of the character's names.
        """
        nearby, beside = self._meetings(name, character)
        return beside > slack + share * nearby

    def _meetings(self, name: Parts, character: _Character) -> tuple[int, int]:
        """Return the `nearby` and `beside` counts between the name and the character's names."""
        usage, others = self.usage[name.spelling], [other.spelling for other in character.names]
        return sum(usage.nearby[o] for o in others), sum(usage.beside[o] for o in others)

    def _count(self, name: Parts) -> int:
        return self.usage[name.spelling].mentions

    def _mentions(self, character: _Character) -> int:
        return sum(self._count(name) for name in character.names)

    def _commonest(self, character: _Character) -> Parts:
        return max(character.names, key=lambda name: (bool(name.words), self._count(name)))

    def _called(self, character: _Character) -> str:
        """Return the name that represents the character.

        A full name is preferred if it contains the character's commonest name, as `Jane Hale`
        contains `Jane`. If there is no such full name, the commonest name is returned.

        A full name that occurs only once may be an accident. It is therefore used only if it starts
        with the same word as the commonest name, and if its surname also ends another name in the
        book.
        """
        commonest = self._commonest(character)

        def merit(name: Parts) -> tuple[bool, int]:
            return name.has_title == commonest.has_title, self._count(name)

        fuller = [
            name
            for name in character.full_names
            if set(commonest.words) <= set(name.words)
            if self._count(name) > 1
            or (name.words[0] == commonest.words[0] and len(self.families[name.words[-1]]) > 1)
        ]
        return max(fuller, key=merit, default=commonest).spelling
