"""Finds the tokens and sentences of raw text, as character offsets into that text.

The text is tokenised like the corpus of the paper that this project reproduces. For example, each
of these is one token: `Mr.`, `did`, `n't`, `'s`, `d'Artagnan`, `--`.
"""

from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import pairwise

import regex

from context_ner.corpus.documents import Span
from context_ner.corpus.english import ABBREVIATED_TITLES, FUNCTION_WORDS
from context_ner.corpus.given_names import is_given_name
from context_ner.corpus.lines import find_lines, find_paragraphs
from context_ner.corpus.titles import ABBREVIATED_GIVEN_NAMES, HONORIFICS, is_title
from context_ner.files.text import MAX_TOKEN_CHARACTERS

# The title M. is left out here, because the pattern for initials matches it.
_ABBREVIATIONS = "|".join(sorted({*ABBREVIATED_TITLES, *ABBREVIATED_GIVEN_NAMES, "Mt"} - {"M"}))
_NO_FUNCTION_WORD = rf"(?!(?i:{'|'.join(sorted(FUNCTION_WORDS))})\b)"

APOSTROPHES = "'’‘ʼ´`′＇"
HYPHENS = "\u2010\u2011\ufe63\uff0d-"
# These scripts are written without spaces, so each character is a token.
_IDEOGRAPH = r"[\p{Han}\p{Hiragana}\p{Katakana}]"
_RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--{_IDEOGRAPH}--[{_RAISED}ʼ]]"
_CLITIC = rf"(?i:n[{APOSTROPHES}]t|[{APOSTROPHES}](?:s|ll|re|ve|d|m))(?!{_LETTER})"
# A hyphen at the end of a line, in a word that goes on in the next line.
_WRAPPED = rf"[\xad¬{HYPHENS}][ \t]*+(?:\r*\n|\r)[ \t]*+"
# Footnote marks such as [1], page numbers such as [Pg 12], and the _ or * around italics.
_MARK = rf"""
      [\[{{] (?:(?i:pg?|page)\.?\s*)? (?:\d{{1,4}}|[ivxlc]{{1,8}}|[A-Z*†‡]) [\]}}]
    | [{_RAISED}†‡]++ | _{{1,2}}(?!_) | \*{{1,2}}(?!\*)
"""
# A web or e-mail address. The match excludes any sentence punctuation that follows the address.
_ADDRESS = r"""
      (?:(?:https?|ftp)://|www\.) (?:(?![,;][A-Z])[[!-~]--[<>"|()\[\]]]){0,900} [A-Za-z0-9/=_~\#-]
    | [A-Za-z0-9][A-Za-z0-9._+-]{0,64}+ @ [A-Za-z0-9-]{1,63}+ (?:\.[A-Za-z0-9-]{1,63}+){1,8}
"""
# To save memory, no group in TOKEN repeats more than _MOST times. The limit cuts no valid token,
# because the code that reads a file refuses any token that is longer.
_MOST = MAX_TOKEN_CHARACTERS
TOKEN = regex.compile(
    rf"""
      (?P<address>{_ADDRESS})
    | (?=\p{{Lu}})(?:{_ABBREVIATIONS}|{_ABBREVIATIONS.upper()})\.
    | (?:\p{{L}}\.){{2,{_MOST}}} | (?!I)\p{{Lu}}\.(?!\.)
    | I\.(?=\s+{_NO_FUNCTION_WORD}\p{{Lu}})(?<=\b{_NO_FUNCTION_WORD}\p{{Lu}}\p{{L}}*\.?\s+I\.)
    | (?:Nos?|pp?|[Vv]ol)\.(?=\s*\d)
    | \d+(?:[.,:]\d+){{1,{_MOST}}}+(?!{_LETTER})
    | (?<=\S){_CLITIC}
    | {_LETTER}
      (?:(?!{_CLITIC})(?:{_WRAPPED}|[{APOSTROPHES}\p{{Cf}}{HYPHENS}])?{_LETTER}){{0,{_MOST}}}+
    | (?P<mark>{_MARK})
    | -{{2,}} | \.{{2,}} | `` | '' | _+ | \*+
    | (?![\s\p{{Cc}}\p{{Cf}}])\X
    """,
    regex.VERBOSE | regex.VERSION1,
)
_WHOLE = regex.compile(rf"(?:{'|'.join(sorted(ABBREVIATED_TITLES))})\.|{_CLITIC}", regex.VERSION1)
_PART = regex.compile(
    rf"{_LETTER}++(?:\p{{Cf}}{_LETTER}++)*|(?![\s\p{{Cc}}\p{{Cf}}])\X", regex.VERSION1
)
# This matches sentence ends that have no full stop. They are the end of a table cell, the end of a
# table row, and the end of one speaker's turn in a chat.
_END_OF_CELL = regex.compile(
    r"""
      (?<=\S\x20{0,9}) \t++ (?![\r\n])                # a tab in the middle of a line
    | [\r\n] (?=\p{Lu}[\w-]*+(?:\x20\p{Lu}[\w-]*+)?:\s)  # before a speaker or a header
    | [\r\n] (?=(?:[^\r\n,;|]*+[,;|](?!\s|\d{3}\b)){2})   # before a row of values
    """,
    regex.VERBOSE,
)
UNSPACED = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]")
HYPHEN = regex.compile(rf"[{HYPHENS}]")
END_MARK = regex.compile(r"[.?!…。？！]+")
NEVER_OPENS = frozenset("”’»)]」』.?!…")
CARRIES_ON = frozenset(",;:")
PARTS_OF_NAMES = {"al", "el", "ben", "bin", "ibn", "ap", "de"}
BEFORE_A_SAINT = {"mount", "mont", "rue", "port", "fort", "lake", "cape", "quai", "faubourg"}


def find_tokens(text: str, paragraph: Span) -> Iterator[Span]:
    """Find the tokens of a paragraph. Footnote, page and italic marks are left out."""
    return (match.span() for match in TOKEN.finditer(text, *paragraph) if not match["mark"])


def is_an_address(text: str, token: Span) -> bool:
    """Return whether a token is a web or e-mail address."""
    match = TOKEN.fullmatch(text, *token)
    return bool(match and match["address"])


def find_sentences(text: str) -> list[list[Span]]:
    """Split any text into sentences of tokens. A heading, list item or table cell is a sentence."""
    paragraphs = find_paragraphs(list(find_lines(text, (0, len(text)))), headings=())
    saints = find_saints(text)
    return [
        sentence
        for paragraph in paragraphs
        for cell in _cells(text, paragraph)
        for sentence in into_sentences(
            text, [match.span() for match in TOKEN.finditer(text, *cell)], saints
        )
    ]


def _cells(text: str, paragraph: Span) -> Iterator[Span]:
    """Split a paragraph at the ends of table cells and of turns in a chat."""
    start, end = paragraph
    return pairwise([start, *(each.end() for each in _END_OF_CELL.finditer(text, start, end)), end])


def split_at_punctuation(text: str, tokens: Iterable[Span]) -> Iterator[Span]:
    """Split tokens at inner punctuation, since a name may be part of a token, as in `Vell-based`.

    `d'Orla` is split too, whereas abbreviated titles and clitics, such as `Mr.` and `n't`, stay
    whole.
    """
    for start, end in tokens:
        if _WHOLE.fullmatch(text, start, end):
            yield start, end
        else:
            yield from (part.span() for part in _PART.finditer(text, start, end))


def split_at_dashes(text: str, tokens: Iterable[Span], words: Container[str]) -> Iterator[Span]:
    """Split tokens at hyphens that serve as dashes, as in `M-Margaret` and `Edward-who`.

    A name such as `Lloyd-Thorne` stays whole. `words` is the text's vocabulary, which helps to tell
    a dash from a hyphen.
    """
    for start, end in tokens:
        if end - start > 2 and not text[start:end].isalpha():
            for hyphen in HYPHEN.finditer(text, start, end):
                head, rest = text[start : hyphen.start()], text[hyphen.end() : end]
                if head and rest[:1].isalpha() and _is_a_dash(head, rest, words):
                    yield from ((start, hyphen.start()), hyphen.span())
                    start = hyphen.end()
        yield start, end


def _is_a_dash(head: str, rest: str, words: Container[str]) -> bool:
    """Return whether the hyphen between `head` and `rest` separates two words."""
    last = HYPHEN.split(rest)[-1]
    if len(head) <= 3 and len(head) < len(last) and last.lower().startswith(head.lower()):
        return last != last.lower()  # `head` is a stammered syllable, as in M-Margaret.
    is_a_name = head.istitle() and head.lower() not in words and head.lower() not in FUNCTION_WORDS
    if is_a_name and rest.islower() and rest not in HONORIFICS:
        return rest in FUNCTION_WORDS or head in words or (is_given_name(head) and rest in words)
    is_known = rest in words or is_given_name(rest)
    return head.islower() and head not in PARTS_OF_NAMES and rest.istitle() and is_known


def into_sentences(text: str, tokens: Sequence[Span], saints: Container[str]) -> list[list[Span]]:
    """Group tokens into sentences.

    A sentence ends after an end mark, such as a full stop, and after any closing quotes or brackets
    that follow the mark. The sentence continues, however, if the next word is in lower case.

    `saints` holds the names that `find_saints` found, such as `John` in `St. John`. Before one of
    these names, `St.` is not read as Street, which could end a sentence.
    """
    sentences: list[list[Span]] = [[]]
    has_ended = False
    for start, end in tokens:
        token = text[start:end]
        if token in CARRIES_ON:
            has_ended = False
        elif has_ended and token not in NEVER_OPENS:
            is_attached = start == sentences[-1][-1][1]
            if not is_attached or token[0].isalnum() or token in "“‘「":
                has_ended = False
                if not _goes_on_in_lower_case(text, start):
                    sentences.append([])
        elif token[0].isupper() and sentences[-1] and text[sentences[-1][-1][1] - 1] == ".":
            before = [text[a:b] for a, b in sentences[-1][-3:]]
            if _abbreviation_ends_a_sentence(before, token, saints):
                sentences.append([])
        sentences[-1].append((start, end))
        has_ended = has_ended or bool(END_MARK.fullmatch(token))
    return list(filter(None, sentences))


def find_saints(text: str) -> set[str]:
    """Return the names that follow `St.` in the sense of Saint, such as `John` in `St. John`.

    `St.` may also mean Street. It is assumed to mean Saint if the word before it is not
    capitalised.
    """
    return set(regex.findall(r"St\.(?<!\p{Lu}\p{L}+\s+St\.)\s+(\p{Lu}\p{L}+)", text))


def _abbreviation_ends_a_sentence(before: list[str], word: str, saints: Container[str]) -> bool:
    """Return whether `word` starts a new sentence.

    `before` holds the tokens that precede it, and the last of them is an abbreviation.
    """
    if len(word) > 1 and word.istitle() and word.lower() in FUNCTION_WORDS:
        return True
    if len(before) < 3 or before[-1] != "St." or word in saints:
        return False
    lead, street, _ = before
    is_a_person = is_given_name(street) or is_title(street) or is_title(lead)
    is_a_place = lead.isdigit() or lead in ("in", "on", "at", "into", "down", "up", "along", "off")
    return (
        street.istitle()
        and street.lower() not in BEFORE_A_SAINT
        and (is_a_place or (lead in ("to", "from", "of") and not is_a_person))
    )


def _goes_on_in_lower_case(text: str, start: int) -> bool:
    return next((c for c in text[start : start + 8] if c.isalnum()), "").islower()
