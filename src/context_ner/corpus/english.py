"""Lists common English words, and judges from them whether a text is in English."""

from collections.abc import Iterable

# A word in this list is assumed not to be a name, even if it is capitalised.
FUNCTION_WORDS = frozenset(
    """a about after again all also although am an and another any are as at be because been before
    both but by can could did do does each even every for from had has have he her here hers him his
    how however i if in indeed into is it its just let me more most must my neither never no nor not
    nothing now of oh on once one only or our out over perhaps shall she should since so some still
    such than that the their them then there these they this those though through thus to too under
    until up upon us was we well were what when where whether which while who whom whose why with
    without would yes yet you your
    """.split()  # noqa: SIM905
)
# The full stop after one of these titles does not end a sentence.
ABBREVIATED_TITLES = frozenset(
    """Adm Capt Col Dr Fr Gen Gov Hon Hr Lieut Lt M MM Maj Messrs Mgr Mlle Mme Mr Mrs Ms Prof Rev
    Sen Sgt Sr Sra Srta St""".split()  # noqa: SIM905
)

# The function words that belong only to English. Words such as `a`, `in` and `was` are removed,
# because they are common in other languages too.
ONLY_ENGLISH = FUNCTION_WORDS - frozenset(
    """a all also am an are as at be been but by can do even for had has have he her i in is just
    let me more most must my no of oh on once one or out over so some such to under up us was we
    """.split()  # noqa: SIM905
)
STRETCH = 150  # A text is judged in stretches of about this many words.
# A stretch with fewer distinct words than this is never judged to be in a foreign language.
LEAST_EVIDENCE = 10
# A text counts as English if at most this share of its stretches are in a foreign language.
MOST_FOREIGN = 0.05


def is_english(tokens: Iterable[str]) -> bool:
    """Return False if a notable part of the text is plainly not English.

    Words with a capital are ignored, because names do not show the language of a text. They are
    used only if the text has no other words.
    """
    words = [token for token in tokens if token[0].isalpha()]
    words = [word for word in words if word == word.lower()] or [word.lower() for word in words]
    count = max(1, len(words) // STRETCH)
    stretches = (
        words[n * len(words) // count : (n + 1) * len(words) // count] for n in range(count)
    )
    return sum(map(_lacks_function_words, stretches)) <= MOST_FOREIGN * count


def _lacks_function_words(words: list[str]) -> bool:
    """Return whether a stretch has too few English function words to be English.

    About half the words of English text are function words, and a quarter are in `ONLY_ENGLISH`.
    """
    shared, own = (sum(word in known for word in words) for known in (FUNCTION_WORDS, ONLY_ENGLISH))
    return (
        shared < 0.3 * len(words) and own < 0.04 * len(words) and len(set(words)) >= LEAST_EVIDENCE
    )
