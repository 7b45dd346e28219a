"""Parses the words of a heading, and finds the lines of a plain text that are headings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from itertools import groupby, takewhile

import regex

from context_ner.corpus.lines import (
    LONGEST_TITLE,
    NARROWEST_WRAP,
    WIDEST_WRAP,
    Line,
    ends_a_sentence,
    is_in_title_case,
    is_prose,
)
from context_ner.tagging.reading.numerals import NUMERAL, value_of

# These constants are the kinds of heading. In plain text, the values 1 to 4 are also the depth at
# which the heading is nested, where 1 is the outermost.
PART = 1  # as in `Book II`
CHAPTER = 2  # as in `Chapter 4`
TITLED = 3  # a number and a title, as in `3. Rain`
BARE = 4  # a number alone, as in `IV`
PROLOGUE = 5  # an unnumbered part of the story, as in `Epilogue`
MATTER = 6  # text outside the story, as in `Preface`
KIND_OF_WORD = {
    **dict.fromkeys("volume vol book part act livre partie tome teil buch".split(), PART),  # noqa: SIM905
    **dict.fromkeys("chapter chap chapitre kapitel capítulo capitolo".split(), CHAPTER),  # noqa: SIM905
    **dict.fromkeys("hoofdstuk letter stave canto scene".split(), CHAPTER),  # noqa: SIM905
}
_WORD = rf"(?<word>(?i:{'|'.join(KIND_OF_WORD)}))"
_REST = r"(?:(?:\s*[-.:)—–]+\s*|\s+)(?<rest>.*))?"
# The patterns match, in turn: `Chapter 4: Rain`, `Second Book`, `Chapitre deux`, `3. Rain` and
# `Night 3`.
NUMBERED = [
    regex.compile(rf"(?=\p{{Lu}}){_WORD}\.?\s+(?<number>(?i:{NUMERAL}))\b{_REST}"),
    regex.compile(
        rf"(?=\p{{Lu}})(?<number>{NUMERAL}|\p{{L}}+(?i:tes|ter|ème))\s+{_WORD}(?:[.:]\s*(?<rest>.*))?"
    ),
    regex.compile(
        rf"(?=\p{{Lu}}){_WORD}\s+(?<number>\p{{Lu}}\p{{L}}+|(?<=(?i:chapitre) )[-\p{{L}}]+)\.?"
    ),
    regex.compile(rf"(?!\p{{Ll}})(?<number>{NUMERAL})\b{_REST}"),
    regex.compile(rf"(?<word>\p{{Lu}}\p{{L}}+)\s+(?<number>{NUMERAL})\b{_REST}"),
]
_MATTER = r"""(table\ of\ )?contents | (list\ of\ )?(illustrations|maps?) | cover | epigraph
    | (half|title).?(title|page) | copyright(\ page)? | imprint | colophon | dedication
    | acknowledge?ments | newsletter | about\ the\ (author|publisher|translator)s?
    | (also|books)\ by\ .* | (praise\ for|excerpt\ from)\ .*
    | (\w+['’]?s['’]?\ )?(preface|foreword|afterword|introduct(ion|ory))(\ ?[-.:—–].*)?
    | (foot|end|explanatory\ )?notes | \w+['’]?s['’]?\ notes? | (a\ )?note\ on\ the\ \w+
    | index | glossary | bibliography | chronology | further\ reading | reading\ group\ guide
    | the\ end | finis"""
UNNUMBERED = {
    PROLOGUE: regex.compile(
        r"(?i)(the )?(prologue|epilogue|interlude|conclusion|postscript)( ?[-.:—–].*)?"
    ),
    MATTER: regex.compile(rf"(?ix)({_MATTER})[.:]?"),
}
UNDERLINE = regex.compile(r"={3,}|-{3,}")
MARKDOWN = regex.compile(r"(#{1,6})\s+(.+?)[\s#]*(?:\{[#.-][^{}]*\})?")
PAGE_NUMBER = regex.compile(r"(?<=\p{L}.*)(?:\s{2,}|(?:\s*\.){2,}\s*)(?:\d+|[ivx]+)$")
MOST_SKIPPED = 2  # this many numbers may be missing between two headings of one sequence
MOST_LISTED = 300  # entries in a list of contents


@dataclass(frozen=True)
class Heading:
    """A possible heading, with the number of its line and the parts of its text."""

    line: int
    level: int
    title: str
    kind: int | None = None
    word: str = ""  # the word that goes with the number, such as "chapter"
    number: int | None = None
    rest: str = ""  # the text after the number
    # This is true if the file's markup calls it a chapter, as type="chapter" does in TEI XML.
    is_marked_as_chapter: bool = False


def bare(line: str) -> str:
    """Return a line without the marks around it, and with single spaces between its words."""
    return " ".join(line.strip("#*_=—– \t").split())


def read_heading(line: int, level: int, text: str) -> Heading:
    """Parse a heading's text into its kind, word, number and rest, as far as it has them."""
    title = bare(text)
    heading = Heading(line, level, title)
    for kind, pattern in UNNUMBERED.items():
        if pattern.fullmatch(title) and title[0].isupper():
            return replace(heading, kind=kind)
    for pattern in NUMBERED:
        if match := pattern.fullmatch(title):
            word, rest = (match.groupdict().get(name) or "" for name in ("word", "rest"))
            kind = KIND_OF_WORD.get(word.lower(), TITLED if word or rest else BARE)
            return Heading(line, level, title, kind, word.lower(), value_of(match["number"]), rest)
    return heading


def markdown_headings(lines: Sequence[Line]) -> Iterator[Heading]:
    for number, line in enumerate(lines):
        if len(line.text) <= LONGEST_TITLE and (match := MARKDOWN.fullmatch(line.text)):
            yield read_heading(number, len(match[1]), match[2])
        above = [each.text for each in lines[max(0, number - 2) : number] if each.text]
        is_underlined = UNDERLINE.fullmatch(line.text) and above == [lines[number - 1].text]
        if is_underlined and not is_prose(above[0]):
            level = 2 if line.text[0] == "-" else 1
            yield read_heading(number - 1, level, above[0])


def worded_headings(lines: Sequence[Line]) -> list[Heading]:
    """Return the lines of a plain text that are headings by their wording.

    These are lines such as `Chapter 4`, lines whose numbers form a sequence, and titles that a
    contents list names.
    """
    found = {heading.line: heading for heading in _apart_from_the_text(lines)}
    kept = [h for h in found.values() if h.kind not in (TITLED, BARE)]
    for kinds in ({TITLED}, {BARE}, {TITLED, BARE, CHAPTER}):
        kept += _counting_on([h for h in found.values() if h.kind in kinds], lines)
    numbered = {h.line for h in kept if h.number is not None}
    listed = (
        h for h in _listed_titles(lines, kept) if numbered.isdisjoint(range(h.line - 4, h.line + 1))
    )
    return sorted({h.line: h for h in (*listed, *kept)}.values(), key=lambda h: h.line)


def _apart_from_the_text(lines: Sequence[Line]) -> Iterator[Heading]:
    """Yield the lines that are worded as headings and are not part of a running paragraph."""
    last = -1
    for number, line in enumerate(lines):
        before = lines[number - 1].text if number - 1 != last else ""
        after = lines[number + 1].text if number + 1 < len(lines) else ""
        if not 0 < len(line.text) <= LONGEST_TITLE or after[:1].islower():
            continue
        is_a_sentence = ends_a_sentence(line.text) and not line.text.isupper()
        if (
            before
            and not is_in_title_case(before)
            and (is_a_sentence or not ends_a_sentence(before))
        ):
            continue
        heading = read_heading(number, 0, line.text)
        if heading.kind and not PAGE_NUMBER.search(line.text) and not _may_be_prose(heading, after):
            last = number
            yield replace(heading, level=heading.kind if heading.kind <= BARE else CHAPTER)


def _may_be_prose(heading: Heading, after: str) -> bool:
    """Tell whether a line that looks like a heading may be prose. `after` is the next line."""
    title, rest = heading.title, heading.rest
    if heading.kind == BARE:
        # A number that is written out, as in `One.`, may be a sentence.
        return title[:2].istitle() and title[1:2].islower() and not title[-1].isalpha()
    if not rest or (is_in_title_case(rest) and ".--" not in rest):
        return False
    is_wrapped = 0 < len(after) <= WIDEST_WRAP and len(title) > NARROWEST_WRAP
    # A Roman or spelt-out number needs punctuation after it, as in `IV. Rain`. Digits do not.
    is_set_off = not title.removesuffix(rest).rstrip()[-1].isalpha()
    if heading.kind == TITLED:
        return is_wrapped or not is_set_off or not rest[0].isupper() or ends_a_sentence(rest)
    is_after_a_mark = not title.removesuffix(rest).rstrip()[-1].isalnum()
    return (
        is_wrapped or not is_set_off or (rest[0].islower() and (bool(after) or not is_after_a_mark))
    )


def _counting_on(headings: Sequence[Heading], lines: Sequence[Line]) -> Iterator[Heading]:
    """Yield the headings whose numbers form a sequence with those of their neighbours.

    Page numbers can look like chapter numbers. So if any digits-only line interrupts a sentence,
    all digits-only lines are left out.
    """

    def follows(a: Heading, b: Heading) -> bool:
        step = (b.number or 0) - (a.number or 0)
        return step == 1 or (0 < step <= 1 + MOST_SKIPPED and a.word == b.word)

    def text_after(heading: Heading) -> str:
        return "".join(line.text for line in lines[heading.line + 1 : heading.line + 5])

    if any(h.title.isdigit() and text_after(h)[:1].islower() for h in headings):
        headings = [heading for heading in headings if not heading.title.isdigit()]
    words = {"", *(heading.word for heading in headings if heading.number == 1)}
    headings = [heading for heading in headings if heading.word in words or heading.kind == CHAPTER]
    for place, heading in enumerate(headings):
        earlier, later = headings[max(0, place - 2) : place], headings[place + 1 : place + 3]
        if any(follows(h, heading) for h in earlier) or any(follows(heading, h) for h in later):
            yield heading


def _listed_titles(lines: Sequence[Line], headings: Sequence[Heading]) -> Iterator[Heading]:
    """Yield standalone lines that match an entry in the table of contents, even if misspelt."""
    start = next(
        (h.line for h in headings if h.kind == MATTER and "contents" in h.title.lower()), None
    )
    if start is None:
        return
    listed = takewhile(
        lambda line: not is_prose(line.text), lines[start + 1 : start + 2 * MOST_LISTED]
    )
    entries = [_key(line.text) for line in listed]
    alone = {}
    for has_text, group in groupby(range(start + 1, len(lines)), lambda n: bool(lines[n].text)):
        number, *others = group
        if has_text and not others and is_in_title_case(bare(lines[number].text)):
            alone[number] = _key(lines[number].text)
    later = {key for number, key in alone.items() if number > start + len(entries)}
    titles = {key for key in entries if key in later or entries.count(key) > 1}
    if len(titles - {""}) > 1:
        for key in set(entries) - titles:
            titles.update(get_close_matches(key, later, n=1, cutoff=0.9))
        yield from (Heading(n, TITLED, bare(lines[n].text)) for n in alone if alone[n] in titles)


def _key(title: str) -> str:
    """Return a title's letters in lower case, without any page number, for matching."""
    return "".join(filter(str.isalpha, PAGE_NUMBER.sub("", title))).casefold()
