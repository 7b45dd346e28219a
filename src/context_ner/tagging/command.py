"""Implements the commands `tag` and `cast`.

`tag` finds the names and the characters of books. One of its outputs is `STEM.aliases.csv`, where
STEM is the name of the book's file without its suffix. In this aliases file, the user can correct
which character each name refers to. `cast` applies those corrections to the other outputs.
"""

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
    """Tag books and write each one's output files into a folder, as `context-ner tag` does.

    If one file fails, the others are still tagged.

    Args:
        files: One or several plain-text, EPUB, HTML, TEI or CoNLL files.
        out: The folder to write into. It is made if it does not exist.
        model: The name or folder of a Hugging Face NER model.
        context: How the model uses the rest of the book. `BookTagger` lists the choices.
        read_all: Whether to run the model on every sentence. By default the model may read only a
            sample of the sentences that contain each name.
        model_spans: Whether to keep the spans exactly as the model predicts them. The model often
            leaves out titles such as "Mr.", which are added by default.
        overwrite: Whether to replace the outputs of an earlier run. If you have edited
            `STEM.aliases.csv`, that file is kept and its corrections are applied. No other file
            that you wrote or edited is ever replaced.
        method: The name or folder of a study, which is a finished run of the workflow. The study's
            model, context and decoding are used in place of `model` and `context`.
        headings: A text file that lists the chapters' headings, one on each line.

    Returns:
        None. To get a book as an object, use `BookTagger`.

    Raises:
        UserError: A file could not be tagged. The message names each failure.

    Example:
        >>> tag(["emma.txt", "persuasion.epub"], "tagged")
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
        # The model is loaded outside the `try`, so that a failure to load it ends the whole command
        # instead of being reported for each file.
        tagger._recognizer  # noqa: B018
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
    """Raise an error if one of the book's outputs would replace a file in `protected`.

    The protected files are the input files, and the outputs that this run wrote for other books.
    """
    for output in outputs.paths.values():
        if output.resolve() in protected:
            raise UserError(
                f"{path}: {output} exists already. It is a file to tag, or the output of another "
                "book in this run. Rename one of the input files, or choose another --out."
            )


def apply_aliases(file: AnyPath, *, overwrite: bool = False) -> None:
    """Write a book's outputs again from its edited aliases file, as `context-ner cast` does.

    No model is loaded.

    Args:
        file: The book's `STEM.aliases.csv`, in the folder that `tag` wrote.
        overwrite: Whether to replace other outputs that were edited after they were written.

    Returns:
        None. To get the corrected book as an object, use `TaggedBook.with_aliases`.

    Raises:
        UserError: The aliases file is invalid, `STEM.book.json` is missing, or an edited file
            would be replaced.

    Example:
        >>> apply_aliases("tagged/novel.aliases.csv")
    """
    path = Path(file)
    if not path.name.endswith(ALIASES) or not path.is_file():
        raise UserError(
            f"{path} is missing or is not an aliases file. Give the book's STEM{ALIASES}, in the "
            "folder that `tag` wrote."
        )
    stem = path.name.removesuffix(ALIASES)
    if not (stored := path.with_name(stem + RECORD)).is_file():
        raise UserError(
            f"{stored} is missing. Keep the aliases file, delete the book's other outputs, "
            "and run `tag` again with --overwrite."
        )
    record = RECORDS.read(stored)
    outputs = Outputs(path.parent, stem, bool(record.book._source.tei))
    edited, changed = outputs.edited(record), []
    for suffix, output in outputs.paths.items():
        if suffix == ALIASES or output not in edited:
            continue
        if not record.checksums.get(suffix):
            raise UserError(f"{output} exists already, and `tag` did not write it. Move it away.")
        changed.append(f"{output} was changed since it was written.")
    if changed and not overwrite:
        advice = "To keep your changes, move those files away. To discard them, add --overwrite."
        raise UserError("\n".join([*changed, advice]))
    book = outputs.write(record.whole_book())
    write_index(path.parent)
    log.info(f"{len(book.characters)} characters: {outputs.paths[PAGE]}")
