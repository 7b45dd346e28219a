"""Separates a book's own text from the header and the licence that Project Gutenberg adds."""

import logging
import re

from context_ner.corpus.documents import Span
from context_ner.errors import UserError
from context_ner.files.text import line_after

log = logging.getLogger(__name__)

_GUTENBERG = r"\*{3} ?%s OF (THE|THIS) PROJECT GUTENBERG E-?(BOOK|TEXT)"
_CREDITS = (
    r"(\s*(Produced|E-?text prepared|Transcribed) (by|from) "
    r"[^\r\n]*(\r?\n[^\r\n]+){0,3}(?=\r?\n\r?\n))?"
)
START = re.compile(_GUTENBERG % "START" + r"([^*]{0,400}\*{3}|[^\r\n]*)" + _CREDITS, re.IGNORECASE)
END = re.compile(
    _GUTENBERG % "END" + r"|(?<=[\r\n])End of (the )?Project Gutenberg('s|’s| E-?(book|text))",
    re.IGNORECASE,
)
OLD_START = re.compile(r"\*END\*? ?THE SMALL PRINT![^\r\n]*")
TITLE = re.compile(r"(?:^|[\r\n])(?:Title:|\**The Project Gutenberg Etext of) ([^\r\n*]+)")


def without_licence(text: str, source: str) -> Span:
    """Return the span of the text that lies between Project Gutenberg's header and licence."""
    opening = START.search(text) or OLD_START.search(text)
    if opening and opening.re is OLD_START and END.search(text, 0, opening.start()):
        # Old Gutenberg texts have a legal notice called the small print. In this case the notice
        # comes after the book, so it does not mark the book's start.
        opening = None
    start = opening.end() if opening else 0
    closing = END.search(text, start)
    if opening and (second := START.search(text, start)):
        raise UserError(
            f"{source}:{line_after(text[: second.start()])}: a second Project Gutenberg book "
            "starts here. Give each its own file."
        )
    if opening or closing:
        log.warning(f"{source}: Project Gutenberg's header and licence are left out.")
    return start, closing.start() if closing else len(text)


def title_in(header: str) -> str:
    return next(reversed(TITLE.findall(header)), "")
