"""Reads the numbers in headings, which may be digits, Roman numerals or English words."""

import re
from itertools import pairwise

_UNITS = """one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
sixteen seventeen eighteen nineteen""".split()  # noqa: SIM905
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety".split()  # noqa: SIM905
_WORDS = {word: n for n, word in enumerate(_UNITS, 1)} | {"hundred": 100}
_WORDS |= {word: 10 * n for n, word in enumerate(_TENS, 2)}
_WORDS |= {re.sub("y$", "ie", word) + "th": n for word, n in _WORDS.items()}
_WORDS |= {"first": 1, "second": 2, "third": 3, "fifth": 5, "eighth": 8, "ninth": 9, "twelfth": 12}
# Books in other languages often spell out the number of the first chapter only.
_WORDS |= dict.fromkeys(["premier", "première", "erstes", "primero", "primo"], 1)
_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50, "c": 100}

_WORD = "|".join(sorted([*_WORDS, "last"], key=len, reverse=True))
NUMERAL = (
    r"(?:\d{1,3}|(?=[CLXVI])C{0,3}(?:XC|XL|L?X{0,3})(?:IX|IV|V?I{0,3})(?<=[CLXVI])"
    rf"|(?i:(?:the\s)?(?:{_WORD})(?:[-\s](?:and\s)?(?:{_WORD}))*))"
)


def value_of(numeral: str) -> int | None:
    numeral = numeral.lower()
    if numeral.isdecimal():
        return int(numeral)
    if set(numeral) <= _ROMAN.keys():
        values = [*map(_ROMAN.__getitem__, numeral), 0]
        return sum(value if value >= after else -value for value, after in pairwise(values))
    total = 0
    for word in re.findall(r"\w+", numeral):
        total = 100 * max(total, 1) if _WORDS.get(word) == 100 else total + _WORDS.get(word, 0)
    return total or None
