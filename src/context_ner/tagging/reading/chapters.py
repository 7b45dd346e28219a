"""Chooses the headings that open a book's chapters.

An outline is a list of headings from one source. A book may have four outlines. They come from the
divisions that its markup labels as chapters, from its table of contents, from heading markup such
as `<h2>`, and from lines that read like headings, such as `Chapter 4`. The chapters are taken from
the first of these outlines that divides the whole text.

A division is the text from one heading to the next. A part is a division that contains chapters,
such as a volume. "Matter" means front or back matter, such as a preface or an index. A heading's
level is its depth of nesting, where a smaller level is further out.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from statistics import median

from context_ner.corpus.lines import Line, ends_a_sentence, is_prose
from context_ner.tagging.reading.headings import CHAPTER, MATTER, PART, PROLOGUE, TITLED, Heading

# If divisions typically have more characters than this, and are subdivided, they are taken for
# parts rather than chapters.
LONGEST_CHAPTER = 80_000
# The lines below a heading count as its body if they have more characters than this, even if none
# of them looks like prose.
LONGEST_WITHOUT_PROSE = 3000
# A division is taken for a title page or an entry in the table of contents if it is shorter than
# this share of the median chapter.
SLIGHT = 0.1
MOST_LEVELS = 8
MOST_BEFORE = 0.5  # the largest share of the text that may come before the first chapter

Outline = Sequence[Heading]  # in the order of the text


@dataclass(frozen=True)
class Chapter:
    """One chapter of a book. It lasts until the next chapter starts, or to the end of the text.

    Attributes:
        number: The chapter's number, counted from 1 through the whole book.
        title: The chapter's heading. If the book has several parts, such as volumes, the title of
            the chapter's part comes before the heading.
        start: The offset in the book's text at which the chapter starts.

    Example:
        >>> for chapter in book.chapters:
        ...     print(chapter.number, chapter.title)
    """

    number: int
    title: str
    start: int


class BookLines:
    """A book's lines, with running totals that give the amount of text between any two lines."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.lines, self.end = lines, len(lines)
        self._prose = [0, *accumulate(1 if is_prose(line.text) else 0 for line in lines)]
        self._size = [0, *accumulate(len(line.text) for line in lines)]
        # A line that ends in a digit may be an entry in the table of contents, with its page
        # number. Such a line adds nothing to this total.
        self._words = [0, *accumulate(0 if t[-1:].isdigit() else len(t) for _, _, t in lines)]

    def size(self, start: int, end: int) -> int:
        """Return the number of characters in the lines from `start` up to `end`."""
        return self._size[end] - self._size[start]

    def share_before(self, heading: Heading) -> float:
        return self.size(0, heading.line) / self.size(0, self.end)

    def with_ends(self, headings: Outline) -> list[tuple[Heading, int]]:
        """Pair each heading with the number of the line at which its text ends."""
        return list(zip(headings, [*(h.line for h in headings[1:]), self.end], strict=False))

    def sizes(self, headings: Outline) -> list[int]:
        return [self.size(heading.line, end) for heading, end in self.with_ends(headings)]

    def has_body(self, heading: Heading, end: int) -> bool:
        """Tell whether the heading has text of its own before the line `end`."""
        # An entry in the table of contents may point straight at a chapter's first sentence. The
        # heading's line then holds that sentence, so the line counts as part of the body.
        is_on_its_line = heading.title in " ".join(self.lines[heading.line].text.split())
        start = min(end, heading.line + 1 if is_on_its_line else heading.line)
        limit = LONGEST_WITHOUT_PROSE if end < self.end else 0
        is_long = self._words[end] - self._words[start] > limit
        return is_long or self._prose[end] > self._prose[start]

    def has_only_sentences(self, heading: Heading, end: int) -> bool:
        """Tell whether every line below the heading ends a sentence.

        A title page fails this test, because it has other lines too, such as the author's name.
        """
        return all(ends_a_sentence(t) for _, _, t in self.lines[heading.line + 1 : end] if t)

    def is_divided_by(self, headings: Outline) -> bool:
        """Tell whether the headings divide the whole text.

        There must be at least two headings. The first must come early enough in the text, and no
        single division may hold nearly all of the text.
        """
        whole = self.size(0, self.end)
        starts_early = len(headings) > 1 and self.share_before(headings[0]) <= MOST_BEFORE
        return starts_early and max(self.sizes(headings)) <= (1 - SLIGHT) * whole


def choose_chapters(text: BookLines, stated: Sequence[Outline], worded: Outline) -> list[Heading]:
    """Return the headings that open the book's chapters.

    `stated` holds the outlines that come from the file's markup, in order of preference. The last
    of them must be the outline from heading markup such as `<h2>`. `worded` holds the lines that
    read like headings, such as `Chapter 4`.
    """
    levels = [
        _chapters_at(level, outline, text, is_listed=place < len(stated) - 1)
        for place, outline in enumerate([*stated, worded])
        for level in sorted({heading.level for heading in outline})[:MOST_LEVELS]
    ]
    dividing = [chapters for chapters in levels if text.is_divided_by(chapters)]
    chosen = (
        dividing[0]
        if dividing
        else max(levels, key=lambda each: _count(each, CHAPTER) + len(each), default=[])
    )
    for finer in dividing[1:]:
        if len(finer) >= len(chosen) and _are_parts(chosen, finer, text):
            chosen = finer
    return _with_gaps_filled(chosen, sorted([*stated[-1], *worded], key=lambda h: h.line))


def _count(headings: Outline, kind: int) -> int:
    return sum(1 for heading in headings if heading.kind == kind)


def _mostly(headings: Outline, kind: int) -> bool:
    return 2 * _count(headings, kind) > len(headings)


def _are_parts(headings: Outline, finer: Outline, text: BookLines) -> bool:
    """Tell whether `headings` open parts of the book, and `finer` opens the chapters in them."""
    if _mostly(headings, CHAPTER):
        return False
    is_long = median(text.sizes(headings)) > LONGEST_CHAPTER
    has_chapters = _mostly(finer, CHAPTER) and _count(finer, CHAPTER) >= 2 * len(headings)
    return _mostly(headings, PART) or is_long or has_chapters


def _chapters_at(level: int, outline: Outline, text: BookLines, is_listed: bool) -> list[Heading]:
    """Return the headings that would open chapters if those deeper than `level` were ignored.

    `is_listed` is true if the outline comes from the file's labelled divisions or its table of
    contents. In such an outline, an unnumbered heading between two numbered headings opens a
    chapter too.
    """
    found = with_text([heading for heading in outline if heading.level <= level], text)
    sizes = dict(zip(found, text.sizes(found), strict=True))
    ends = dict(text.with_ends(found))
    if not (story := [heading for heading in found if heading.kind != MATTER]):
        return []
    usual = median(sizes[heading] for heading in story)
    found = _without_matter(found, sizes, usual, text)
    has_parts = _mostly([heading for heading in found if heading.level == level], PART)
    numbered = [h for h in found if h.number is not None and (has_parts or h.kind != PART)]
    is_numbered = 2 * len(numbered) > len(found)
    # `before` and `after` are the nearest numbered headings on each side of the current one.
    following = iter([*numbered, None])
    before, after, kept = None, next(following), list[Heading]()
    for heading in found:
        if heading is after:
            before, after = after, next(following)
            is_chapter = is_numbered or bool(kept) or sizes[heading] >= SLIGHT * usual
        elif not kept:
            # If the heading numbered 1 comes early in the book, the text before it does not become
            # a chapter. Otherwise our chapter numbers would differ from the book's.
            is_close = after and after.number == 1 and text.share_before(after) < 1 / 5
            least = usual if heading.level < level else SLIGHT * usual
            is_story = sizes[heading] >= least or heading.kind == CHAPTER
            if is_listed and heading.level == level:
                is_story |= text.has_only_sentences(heading, ends[heading])
            is_chapter = is_story and not (is_numbered and is_close) and heading.kind != PROLOGUE
            if heading.is_marked_as_chapter:
                is_chapter = True
        elif heading.kind == PART and not has_parts:
            is_chapter = sizes[heading] > usual / 2
        elif is_numbered and not is_listed and heading.kind != PROLOGUE:
            is_inside = before and after and after.number == (before.number or 0) + 1
            is_chapter = not is_inside and sizes[heading] > usual / 2
        else:
            is_chapter = True
        if is_chapter:
            kept.append(heading)
    return kept


def _without_matter(
    headings: Outline, sizes: dict[Heading, int], usual: float, text: BookLines
) -> list[Heading]:
    """Return the headings without those of front and back matter.

    A heading that reads like front or back matter may be kept if its division is long, because a
    real chapter may be called `Cover` or `The End`. Once the back matter has begun, all later
    headings are dropped too. `usual` is the median size of a division, in characters.
    """
    kept: list[Heading] = []
    times = Counter(heading.title for heading in headings)
    for place, heading in enumerate(headings):
        later = (
            [each for each in headings[place + 1 :] if each.kind != MATTER]
            if heading.kind == MATTER
            else []
        )
        is_long = bool(kept) and sizes[heading] > usual / 2 and times[heading.title] == 1
        is_late = text.share_before(heading) > 3 / 4 and times[heading.title] == 1
        goes_on = any(each.kind == PROLOGUE or (each.number or 0) > 1 for each in later[:1])
        if heading.kind != MATTER or (
            is_long and (heading.title.lower() == "the end" or (later and not is_late))
        ):
            kept.append(heading)
        elif is_late and not goes_on:
            break
    return kept


def with_text(headings: Outline, text: BookLines) -> list[Heading]:
    """Return the headings that have body text below them.

    This drops the headings on a title page and the entries in a table of contents.
    """
    last = {_label(heading): heading for heading in headings}
    found, row = [], list[Heading]()  # `row` collects headings with no text between them
    for heading, end in text.with_ends(headings):
        row.append(heading)
        if not text.has_body(heading, end):
            continue
        # A chapter may have two headings in a row, such as `IV` and then `The Salt Road`. Only the
        # numbered heading is kept.
        above = row[-2] if len(row) > 1 else None
        if (
            above
            and above.number
            and not above.rest
            and above.kind != PART
            and _is_a_title(heading, above)
        ):
            row.pop()
        *others, heading = row
        # The last entry in a table of contents seems to have a body, because other text follows the
        # table. Such an entry is recognised because the same heading occurs again later in the
        # book.
        is_in_a_list = others and (others[-1].number or 0) + 1 == (heading.number or 1)
        if not (
            is_in_a_list and all(last[_label(h)] is not h for h in row[-2:]) and heading.number != 1
        ):
            found.append(heading)
        row = []
    return _without_summaries(found, text)


def _is_a_title(heading: Heading, above: Heading) -> bool:
    """Tell whether `heading` can be the title of the chapter whose number is in `above`."""
    if heading.kind == TITLED:
        return above.kind != TITLED
    return heading.kind in (None, PROLOGUE, MATTER)


def _label(heading: Heading) -> object:
    """Return a key that is the same for a heading and for its entry in the table of contents."""
    return heading.number or heading.title.casefold()


def _without_summaries(headings: Outline, text: BookLines) -> list[Heading]:
    """Return the headings, without the entries of a table of contents that has chapter summaries.

    A summary looks like the body of a chapter. Such entries are recognised because they form a
    separate sequence of chapter numbers, with much less text below each than the real chapters
    have.
    """
    runs: list[dict[Heading, int]] = []
    last = None
    for heading, size in zip(headings, text.sizes(headings), strict=True):
        if heading.number is not None and heading.kind != PART:
            if last is None or heading.number < last:
                runs.append({})
            runs[-1][heading], last = size, heading.number
    usual = [median(run.values()) for run in runs]
    least = SLIGHT * max(
        (size for run, size in zip(runs, usual, strict=True) if len(run) > 1), default=0
    )
    slight = {h for run, size in zip(runs, usual, strict=True) if size < least for h in run}
    return [heading for heading in headings if heading not in slight]


def _with_gaps_filled(chapters: Outline, others: Outline) -> list[Heading]:
    """Fill the gaps in the chapters' numbering with headings from `others`.

    A gap arises when one chapter's heading is formatted differently from the rest.
    """
    filled, lines = list(chapters), [heading.line for heading in others]
    numbered = [Heading(-1, 0, "", number=0), *(h for h in chapters if h.number is not None)]
    for before, after in pairwise(numbered):
        missing = (after.number or 0) - 1
        for other in reversed(
            others[bisect_right(lines, before.line) : bisect_left(lines, after.line)]
        ):
            if (
                other.number == missing
                and missing > (before.number or 0)
                and other.kind != PART
                and other not in filled
            ):
                filled.append(other)
                missing -= 1
    return sorted(filled, key=lambda heading: heading.line)


def with_parts(
    chapters: Outline, others: Outline, depths: Mapping[int, int]
) -> list[tuple[str, Heading]]:
    """Pair each chapter with the title of its part, or with "" if the book is not in several parts.

    `depths` maps a heading's line number to the depth at which the heading is nested. It covers
    only the headings that come from the file's table of contents or from heading markup.
    """
    lines, opening = [heading.line for heading in others], {h.line for h in chapters}
    parts, part, depth = [], "", 0
    for before, chapter in pairwise([Heading(-1, 0, ""), *chapters]):
        if depths.get(chapter.line, depth + 1) <= depth:
            part, depth = "", 0
        for other in others[bisect_right(lines, before.line) : bisect_right(lines, chapter.line)]:
            is_above = other.level < chapter.level and other.kind not in (MATTER, PROLOGUE)
            restarts = chapter.number == 1 and (is_above or (other.kind == TITLED and other.word))
            # A line such as `Act Drop` reads like the heading of a part, but is not one. So the
            # heading must also have a number, be at an outer level, or be in `depths`.
            is_a_part = other.kind == PART and (other.number or is_above or other.line in depths)
            if (is_a_part or restarts) and other.line not in opening:
                part, depth = other.title.rstrip("."), depths.get(other.line, 0)
                if depths.get(chapter.line, 0) <= depth:
                    # The file does not nest the chapters inside their parts, so a chapter's depth
                    # cannot show where a part ends.
                    depth = 0
        parts.append(part)
    return list(zip(parts if len(Counter(parts)) > 1 else [""] * len(parts), chapters, strict=True))


def doubts_about(chapters: Sequence[tuple[str, Heading]], text: BookLines) -> Iterator[str]:
    """Yield each sign that the chapters were detected wrongly, as a phrase for a warning."""
    if not chapters:
        if text.size(0, text.end) > LONGEST_CHAPTER:
            yield "none were found"
        return
    sizes = text.sizes([heading for _, heading in chapters])
    if max(sizes) > max(LONGEST_CHAPTER / 4, 0.7 * text.size(0, text.end)):
        _, longest = chapters[sizes.index(max(sizes))]
        yield f"most of the text is in one chapter, {longest.title!r}"
    if text.share_before(chapters[0][1]) > MOST_BEFORE:
        yield f"most of the text comes before the first chapter, {chapters[0][1].title!r}"
    numbered = [(part, heading) for part, heading in chapters if heading.number is not None]
    if chapters[0][1].number == 2:
        yield f"the first chapter is {chapters[0][1].title!r}"
    for (part, before), (next_part, after) in pairwise(
        numbered if 2 * len(numbered) > len(chapters) else ()
    ):
        starts_anew = (part, before.word) != (next_part, after.word) and (
            after.number == 1 or after.kind == PART
        )
        starts_anew |= before.kind == PART and (
            before.number == after.number or before.word != after.word
        )
        if after.number != (before.number or 0) + 1 and not starts_anew:
            yield f"{after.title!r} follows {before.title!r}"
