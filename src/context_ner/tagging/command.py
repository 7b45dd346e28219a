"""The two commands: tagging files into a folder, and applying edited aliases there."""

import logging
import os
import time
from collections.abc import Iterable
from pathlib import Path

from context_ner.errors import UserError, explain
from context_ner.files.text import AnyPath
from context_ner.model.sources import DEFAULT_NER_MODEL
from context_ner.tagging.index import write_index
from context_ner.tagging.method import DEFAULT_CONTEXT
from context_ner.tagging.outputs import ALIASES, PAGE, RECORD, RECORDS, Outputs, prepare_folder
from context_ner.tagging.reading.books import read_book
from context_ner.tagging.tagger import BookTagger

log = logging.getLogger(__name__)


def tag(
    files: AnyPath | Iterable[AnyPath],
    out: AnyPath,
    model: AnyPath = DEFAULT_NER_MODEL,
    context: str = DEFAULT_CONTEXT,
    *,
    read_all: bool = False,
    model_spans: bool = False,
    overwrite: bool = False,
    method: str | None = None,
    headings: AnyPath | None = None,
) -> None:
    """Tags plain-text, EPUB, HTML, TEI or CoNLL files, and writes each one's outputs into `out`.

    If one file fails, the others are still tagged. A UserError then names each failure.
    """
    paths = [Path(file) for file in ([files] if isinstance(files, str | os.PathLike) else files)]
    tagger = BookTagger(model, context, read_all=read_all, model_spans=model_spans, method=method)
    prepare_folder(Path(out))
    protected = {path.resolve() for path in paths}
    errors = []
    for number, path in enumerate(paths, start=1):
        try:
            text = read_book(path, Path(headings) if headings else None)
            outputs = Outputs(Path(out), path.stem, bool(text.tei))
            _refuse_protected(path, outputs, protected)
            outputs.refuse_existing(text.text, overwrite)
        except UserError as error:
            log.warning(f"{path} is skipped")
            errors.append(str(error))
            continue
        tagger._recognizer  # noqa: B018  # a model that does not load stops all files, not one
        log.info(f"{path} ({number} of {len(paths)}): {sum(map(len, text.documents))} sentences")
        started = time.monotonic()
        try:
            book = outputs.write(tagger._tag(text, path.stem))
        except Exception as error:
            if not (isinstance(error, OSError) or explain(error)):
                raise
            errors.append(f"{path}: {explain(error) or error}")
            continue
        protected |= {output.resolve() for output in outputs.paths.values()}
        log.info(
            f"{len(book.mentions)} mentions, {len(book.characters)} characters and "
            f"{len(book.chapters)} chapters in {time.monotonic() - started:.0f} s: "
            f"{outputs.paths[PAGE]}"
        )
    if len(errors) < len(paths) and (index := write_index(Path(out))):
        log.info(f"all the books in {out}: {index}")
    if errors:
        summary = f"{len(errors)} of {len(paths)} files could not be tagged."
        raise UserError("\n".join([summary, *errors] if len(paths) > 1 else errors))


def _refuse_protected(path: Path, outputs: Outputs, protected: set[Path]) -> None:
    for output in outputs.paths.values():
        if output.resolve() in protected:
            raise UserError(
                f"{path}: {output} exists already, as a file to tag or as another's output. "
                "Rename one, or choose another --out."
            )


def apply_aliases(file: AnyPath, *, overwrite: bool = False) -> None:
    """Writes a book's outputs again, with the characters that its edited aliases file gives."""
    path = Path(file)
    if not path.name.endswith(ALIASES) or not path.is_file():
        raise UserError(f"{path}: give the file STEM{ALIASES}, in the folder that `tag` wrote.")
    stem = path.name.removesuffix(ALIASES)
    if not (stored := path.with_name(stem + RECORD)).is_file():
        raise UserError(
            f"{stored} is missing. Keep the aliases file, delete the book's other outputs, "
            "and run `tag` again with --overwrite."
        )
    record = RECORDS.read(stored)
    outputs = Outputs(path.parent, stem, bool(record.book._source.tei))
    edited = outputs.edited(record)
    for suffix, output in outputs.paths.items():
        if suffix == ALIASES or output not in edited:
            continue
        if not record.checksums.get(suffix):
            raise UserError(f"{output} exists already, and `tag` did not write it. Move it away.")
        if not overwrite:
            raise UserError(
                f"{output} was changed since it was written. Move it away, or add --overwrite."
            )
    book = outputs.write(record.whole_book())
    write_index(path.parent)
    log.info(f"{len(book.characters)} characters: {outputs.paths[PAGE]}")
