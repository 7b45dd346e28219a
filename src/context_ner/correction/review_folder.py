"""Reads what a reviewer keeps in review/<study>/."""

from pathlib import Path

from context_ner.corpus.sources import LIST_SUFFIX
from context_ner.correction.decisions import (
    SHEET_SUFFIXES,
    Decision,
    find_sheets,
    read_decisions,
    readable,
)
from context_ner.correction.user_copies import Copies
from context_ner.errors import UserError
from context_ner.names.variants import Name, read_character_list

LISTS_FOLDER = "characters"


def gather_decisions(review: Path, results: Path) -> list[Decision]:
    """Also from a sheet that was filled in under the results, and is yet to be moved."""
    for stray in sorted(review.parent.glob("[!.~]*")):
        if stray.suffix.lower() in SHEET_SUFFIXES and stray.is_file():
            raise UserError(f"{stray} is not read there. Move it into {review}/.")
    return read_decisions(find_sheets(review) + readable(Copies(results).edited_sheets()))


def own_character_lists(review: Path) -> dict[str, list[Name]]:
    """By book. They were drafted, and maybe edited."""
    files = sorted((review / LISTS_FOLDER).glob(f"[!.]*{LIST_SUFFIX}"))
    return {file.stem: sorted(read_character_list(file)) for file in files}
