"""Repairs words that were once read in the wrong encoding."""

import ftfy
import regex

# ftfy mistakes a word after an opening mark, such as »Über, for UTF-8 that was read as Mac Roman.
# Such a word is repaired only if it also looks garbled without the mark.
AFTER_AN_OPENING_MARK = regex.compile(r"[\p{Pi}\p{Pf}\p{Pd}„¿¡…]+(\p{Latin}[\p{Latin}'’-]*\p{P}*)")


def repair(word: str) -> str:
    if word.isascii():
        return word
    opened = AFTER_AN_OPENING_MARK.fullmatch(word)
    if opened and ftfy.fix_encoding(opened[1]) == opened[1]:
        return word
    return ftfy.fix_encoding(word)
