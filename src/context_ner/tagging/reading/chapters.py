"""Chooses the headings that open a book's chapters.

An outline is a list of headings from one source. A book may have several: the divisions that it
marks as chapters, its table of contents, its marked headings, and the lines that are worded as
headings. The first outline that divides the whole text is taken. A part is a division above the
chapters, such as a volume. Matter is front or back matter, such as a preface or an index.
"""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from statistics import median

from context_ner.corpus.lines import Line, ends_a_sentence, is_prose
from context_ner.tagging.reading.headings import CHAPTER, MATTER, PART, PROLOGUE, TITLED, Heading

LONGEST_CHAPTER = 80_000  # characters; longer divisions are parts, if they are divided further
# A stretch with more characters than this counts as text, even if no sentence ends in it.
LONGEST_WITHOUT_PROSE = 3000
# A division under this share of the usual chapter's length is a title page or a contents entry.
SLIGHT = 0.1
MOST_LEVELS = 8
MOST_BEFORE = 0.5  # the largest share of the text that may come before the first chapter

Outline = Sequence[Heading]  # in the order of the text


@dataclass(frozen=True)
class Chapter:
    """One chapter of a book. It lasts until the next chapter starts, or to the end of the text.

    Attributes:
        number: The chapter's number, counted from 1 through the whole book.
        title: Its heading, preceded by the title of its part in a book that has several parts.
        start: The offset in the book's text at which the chapter starts.

    Example:
        >>> for chapter in book.chapters:
        ...     print(chapter.number, chapter.title)
    """

    number: int
    title: str
    start: int


class BookLines:
    """A book's lines, with running totals that measure the text between any two of them."""

    def __init__(self, lines: Sequence[Line]) -> None:
        self.lines, self.end = lines, len(lines)
        self._prose = [0, *accumulate(1 if is_prose(line.text) else 0 for line in lines)]
        self._size = [0, *accumulate(len(line.text) for line in lines)]
        # A line that ends in a digit may be a contents entry with its page number, so it counts 0.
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
        # A contents entry may point at a chapter's first sentence, which is then part of the body.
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
        """Tell whether several headings start early, and none of them has nearly all the text."""
        whole = self.size(0, self.end)
        starts_early = len(headings) > 1 and self.share_before(headings[0]) <= MOST_BEFORE
        return starts_early and max(self.sizes(headings)) <= (1 - SLIGHT) * whole


def choose_chapters(text: BookLines, stated: Sequence[Outline], worded: Outline) -> list[Heading]:
    """Return the headings that open the book's chapters.

    `stated` holds the outlines that the file's markup gives, in order of preference. The last of
    them must be the outline of its marked headings. `worded` holds the lines that are worded as
    headings.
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
    """Tell whether `headings` open parts, whose chapters are the `finer` headings."""
    if _mostly(headings, CHAPTER):
        return False
    is_long = median(text.sizes(headings)) > LONGEST_CHAPTER
    has_chapters = _mostly(finer, CHAPTER) and _count(finer, CHAPTER) >= 2 * len(headings)
    return _mostly(headings, PART) or is_long or has_chapters


def _chapters_at(level: int, outline: Outline, text: BookLines, is_listed: bool) -> list[Heading]:
    """Return the headings that would be the chapters if the outline were cut off at `level`.

    `is_listed` says that the file lists this outline as its contents. An unnumbered heading between
    two numbered ones is then a chapter too.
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
            # Text shortly before chapter 1 stays in chapter 0, or it would shift every number.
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

    A long division is kept despite its title, because a chapter may be called `Cover` or `The End`.
    Back matter goes on to the end of the book. `usual` is the median size of a division.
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
    """Return the headings that have text below them. Title pages and contents lists have none."""
    last = {_label(heading): heading for heading in headings}
    found, row = [], list[Heading]()  # `row` collects headings with no text between them
    for heading, end in text.with_ends(headings):
        row.append(heading)
        if not text.has_body(heading, end):
            continue
        # A number may have its title below it, as a heading of its own.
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
        # The last entry of a contents list has text below it, but its heading comes again later.
        is_in_a_list = others and (others[-1].number or 0) + 1 == (heading.number or 1)
        if not (
            is_in_a_list and all(last[_label(h)] is not h for h in row[-2:]) and heading.number != 1
        ):
            found.append(heading)
        row = []
    return _without_summaries(found, text)


def _is_a_title(heading: Heading, above: Heading) -> bool:
    """Tell whether `heading` can be the title that belongs to the number `above` it."""
    if heading.kind == TITLED:
        return above.kind != TITLED
    return heading.kind in (None, PROLOGUE, MATTER)


def _label(heading: Heading) -> object:
    """Return what identifies a heading both in a contents list and in the text."""
    return heading.number or heading.title.casefold()


def _without_summaries(headings: Outline, text: BookLines) -> list[Heading]:
    """Return the headings without the entries of a contents list that summarises each chapter.

    Such entries count through the chapters' numbers once more, with little text below each.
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
    """Add the headings from `others` whose numbers are missing among the chapters.

    One chapter's heading may be formatted differently from the rest.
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
    """Return each chapter with the title of its part, in a book that has several.

    `depths` says, by line, how deeply the file nests each heading that it marks itself.
    """
    lines, opening = [heading.line for heading in others], {h.line for h in chapters}
    parts, part, depth = [], "", 0
    for before, chapter in pairwise([Heading(-1, 0, ""), *chapters]):
        if depths.get(chapter.line, depth + 1) <= depth:
            part, depth = "", 0
        for other in others[bisect_right(lines, before.line) : bisect_right(lines, chapter.line)]:
            is_above = other.level < chapter.level and other.kind not in (MATTER, PROLOGUE)
            restarts = chapter.number == 1 and (is_above or (other.kind == TITLED and other.word))
            # Wording alone does not make a part: a line such as `Act Drop` opens none.
            is_a_part = other.kind == PART and (other.number or is_above or other.line in depths)
            if (is_a_part or restarts) and other.line not in opening:
                part, depth = other.title.rstrip("."), depths.get(other.line, 0)
                if depths.get(chapter.line, 0) <= depth:
                    depth = 0  # the file lists parts and chapters side by side
        parts.append(part)
    return list(zip(parts if len(Counter(parts)) > 1 else [""] * len(parts), chapters, strict=True))


def doubts_about(chapters: Sequence[tuple[str, Heading]], text: BookLines) -> Iterator[str]:
    """Yield each reason to think that the chapters are wrong, as a phrase for a warning."""
    if not chapters:
        if text.size(0, text.end) > LONGEST_CHAPTER:
            yield "none were found"
        return
    sizes = text.sizes([heading for _, heading in chapters])
    if max(sizes) > max(LONGEST_CHAPTER / 4, 0.7 * text.size(0, text.end)):
        yield f"most of the text is in one, {chapters[sizes.index(max(sizes))][1].title!r}"
    if text.share_before(chapters[0][1]) > MOST_BEFORE:
        yield f"most of the text comes before the first, {chapters[0][1].title!r}"
    numbered = [(part, heading) for part, heading in chapters if heading.number is not None]
    if chapters[0][1].number == 2:
        yield f"the first is {chapters[0][1].title!r}"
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
