"""Repairs words that were once decoded with the wrong encoding, such as `dâ€™Artagnan`."""

import ftfy
import regex

# This pattern matches a word that follows opening punctuation, such as »Über. The repair library,
# ftfy, mistakes such a token for UTF-8 that was decoded as Mac Roman. So the token is repaired only
# if ftfy would also change the word without that punctuation.
AFTER_AN_OPENING_MARK = regex.compile(r"[\p{Pi}\p{Pf}\p{Pd}„¿¡…]+(\p{Latin}[\p{Latin}'’-]*\p{P}*)")


def repair(word: str) -> str:
    if word.isascii():
        return word
    opened = AFTER_AN_OPENING_MARK.fullmatch(word)
    if opened and ftfy.fix_encoding(opened[1]) == opened[1]:
        return word
    return ftfy.fix_encoding(word)
