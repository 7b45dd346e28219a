"""Writes a tagged book's output files, and protects the files that the user has changed.

Each file's name starts with STEM, which is the name of the book's file without its suffix. The user
is meant to edit one output, the aliases file, which says which character each name refers to.
"""

import logging
import os
import shutil
import tempfile
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from context_ner.corpus.conll import write_conll
from context_ner.errors import UserError, writing
from context_ner.files.storage import Format, checksum
from context_ner.files.text import AnyPath
from context_ner.tagging import tables
from context_ner.tagging.aliases import write_aliases
from context_ner.tagging.book import TaggedBook
from context_ner.tagging.mentions import tagged_documents
from context_ner.tagging.page import readable, write_page
from context_ner.tagging.tei_output import write_tei

log = logging.getLogger(__name__)

ALIASES, PAGE, RECORD, TEI = ".aliases.csv", ".html", ".book.json", ".tei.xml"
WRITERS: dict[str, Callable[[Path, TaggedBook], None]] = {
    ".conll": lambda path, book: write_conll(path, *tagged_documents(book._source, book.mentions)),
    ".jsonl": tables.write_mentions,
    ".names.csv": tables.write_names,
    ".characters.csv": tables.write_characters,
    ".chapters.csv": tables.write_chapters,
    ".ties.csv": tables.write_ties,
    ".gexf": tables.write_network,
    ALIASES: lambda path, book: write_aliases(path, book.mentions),
    PAGE: write_page,
}


@dataclass(frozen=True)
class Record:
    """The content of `STEM.book.json`, which stores the tagged book.

    The command `cast` uses this record to write the book's other files again without a model.
    """

    text: str
    # The text inside `book` is left empty, because the field `text` already stores it.
    book: TaggedBook
    # This maps each output's suffix to the checksum of the file that we wrote. The checksum of the
    # file's previous version is listed too, because a run that is killed may leave that version in
    # place.
    checksums: dict[str, list[str]]

    def whole_book(self) -> TaggedBook:
        return _with_text(self.book, self.text)


def _with_text(book: TaggedBook, text: str) -> TaggedBook:
    return replace(book, _source=replace(book._source, text=text))


RECORDS = Format("tagged book", 1, Record)


class Outputs:
    """The output files of one book in one folder."""

    def __init__(self, folder: Path, stem: str, is_tei: bool = False) -> None:
        self._writers = WRITERS | ({TEI: write_tei} if is_tei else {})
        self.paths = {suffix: folder / f"{stem}{suffix}" for suffix in (RECORD, *self._writers)}
        self._scratch = folder / f".partial-{stem}"

    def record(self) -> Record | None:
        """Return the book's stored record, or None if it is missing or cannot be read."""
        with suppress(OSError, UserError):
            return RECORDS.read(self.paths[RECORD])
        return None

    def edited(self, record: Record | None) -> list[Path]:
        """Return the output files that exist and whose content is not what we wrote."""
        return [
            path
            for suffix, path in self.paths.items()
            if os.path.lexists(path) and not (record and suffix == RECORD)
            if not (
                record and path.is_file() and checksum(path) in record.checksums.get(suffix, ())
            )
        ]

    def refuse_existing(self, text: str, overwrite: bool) -> None:
        """Raise an error if writing would replace a file that must be kept.

        A file that the user wrote or edited must always be kept. The aliases file may be edited
        without causing that error, because `write` keeps an edited aliases file. An unedited output
        of an earlier run must be kept unless `overwrite` is set.
        """
        taken = [path for path in self.paths.values() if os.path.lexists(path)]
        record = self.record() if taken else None
        for path in self.edited(record):
            if path != self.paths[ALIASES]:
                raise UserError(
                    f"{path} exists already, and it was edited or `tag` did not write it. "
                    "Move it away, or choose another --out."
                )
        if record and record.text == text:
            written = [path for suffix, path in self.paths.items() if record.checksums.get(suffix)]
            if not all(map(os.path.lexists, written)):
                # An earlier run on the same text was interrupted. The user may finish that run
                # without --overwrite.
                return
        if taken and not overwrite:
            raise UserError(f"{taken[0]} exists already. Choose another --out, or add --overwrite.")

    def write(self, book: TaggedBook) -> TaggedBook:
        """Write the book's files, and return the book as it was written.

        If the user has edited the aliases file, that file is not replaced. Its corrections are
        applied to the book before the other files are written.
        """
        earlier, writers = self.record(), dict(self._writers)
        edited = self.edited(earlier)
        if self.paths[ALIASES] in edited:
            log.info(f"applying {self.paths[ALIASES]}")
            if earlier and [c.title for c in earlier.book.chapters] != [
                c.title for c in book.chapters
            ]:
                log.warning(
                    "Warning: the chapters have changed since the last run. Check any "
                    f"first_chapter and last_chapter in {self.paths[ALIASES]}."
                )
            book = book.with_aliases(self.paths[ALIASES])
            del writers[ALIASES]
        checksums = {
            suffix: [checksum(path)] if path.exists() and path not in edited else []
            for suffix, path in self.paths.items()
            if suffix != RECORD
        }
        shutil.rmtree(self._scratch, ignore_errors=True)
        with writing(self.paths[RECORD]):
            self._scratch.mkdir()
            try:
                for suffix, write in writers.items():
                    write(self._scratch / f"book{suffix}", book)
                if TEI in writers and not (self._scratch / f"book{TEI}").exists():
                    del writers[TEI]
                    # No new TEI file was written. An earlier one could list outdated characters.
                    self.paths[TEI].unlink(missing_ok=True)
                    checksums[TEI] = []
                for suffix in writers:
                    checksums[suffix].append(checksum(self._scratch / f"book{suffix}"))
                stored = replace(_with_text(book, ""), title=readable(book.title))
                RECORDS.write(self._scratch / f"book{RECORD}", Record(book.text, stored, checksums))
                # The record is moved into place first. If the run is then killed, the record's
                # checksums cover both the old files and the new ones.
                for suffix in (RECORD, *writers):
                    (self._scratch / f"book{suffix}").replace(self.paths[suffix])
            finally:
                shutil.rmtree(self._scratch)
        return book


def write_outputs(book: TaggedBook, out: AnyPath, *, overwrite: bool = False) -> None:
    """Write the same files for a tagged book as the command `tag` does.

    Args:
        book: The book to write. The name of each file starts with the book's `title`.
        out: The folder to write into. It is made if it does not exist.
        overwrite: Whether to replace the outputs of an earlier run. If you have edited
            `STEM.aliases.csv`, that file is kept and its corrections are applied. No other file
            that you wrote or edited is ever replaced.

    Returns:
        None. docs/tagging.md describes the files.

    Raises:
        UserError: The title cannot be used as a file name, the folder cannot be written to, or an
            output would replace a file that must be kept.

    Example:
        >>> write_outputs(BookTagger().tag_file("novel.epub"), "tagged")
    """
    if Path(book.title).name != book.title:
        raise UserError(
            f"The title {book.title!r} cannot be the name of a file. Give the book a title that "
            "is a plain file name, with no folder in it."
        )
    prepare_folder(Path(out))
    outputs = Outputs(Path(out), book.title, bool(book._source.tei))
    outputs.refuse_existing(book.text, overwrite)
    outputs.write(book)


def prepare_folder(folder: Path) -> None:
    """Make the output folder and check that it can be written to, before any tagging starts."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise UserError(
            f"--out: cannot write into {folder}: {error.strerror}. Choose another folder."
        ) from error
