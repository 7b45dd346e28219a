"""Tags files one after another, so that a fault in one loses no other."""

import logging
import os
import re
import tempfile
import time
from collections.abc import Callable, Iterable, Sequence
from functools import cache, partial
from pathlib import Path

from context_ner.corpus.documents import Document
from context_ner.errors import UserError, explain
from context_ner.prediction.tagger import Prediction
from context_ner.retrieval.heuristics import HEURISTICS
from context_ner.retrieval.plugins import PLUGIN_PATTERN, check_plugin
from context_ner.tagging.books import read_book
from context_ner.tagging.mentions import find_mentions
from context_ner.tagging.outputs import Outputs, outputs_for, write_outputs

log = logging.getLogger(__name__)

AnyPath = str | os.PathLike[str]

DEFAULT_MODEL = "dslim/bert-base-NER"
DEFAULT_CONTEXT = "document"
# Parts of speech would need a download.
CONTEXTS = [DEFAULT_CONTEXT, *(name for name, each in HEURISTICS.items() if not each.needs_pos)]


def tag(
    files: AnyPath | Iterable[AnyPath],
    out: AnyPath,
    model: AnyPath = DEFAULT_MODEL,
    context: str = DEFAULT_CONTEXT,
) -> None:
    """Tags plain-text or CoNLL files, and writes four files for each into the folder `out`.

    If one file fails, the others are still tagged. A UserError then names each failure.
    """
    paths = [Path(file) for file in ([files] if isinstance(files, str | os.PathLike) else files)]
    heuristic, decoding = _method_of(context)
    _prepare_folder(Path(out))
    load = cache(partial(_load, os.fspath(model), heuristic, skims=context == DEFAULT_CONTEXT))
    # Two parts tell one study's `model` from another's, and keep a home folder off the page.
    method = f"{Path(*Path(model).parts[-2:])}, with context: {context}"
    faults = []
    for number, path in enumerate(paths, start=1):
        outputs = outputs_for(path, Path(out))
        try:
            _check_nothing_is_overwritten(path, outputs)
            book = read_book(path)
        except UserError as error:
            log.warning(f"{path} is skipped")
            faults.append(str(error))
            continue
        predict = load()
        log.info(f"{path} ({number} of {len(paths)}): {sum(map(len, book.documents))} sentences")
        started = time.monotonic()
        try:
            mentions = list(find_mentions(book, predict, decoding))
            write_outputs(outputs, book, mentions, method)
        except Exception as error:
            if not (isinstance(error, OSError) or explain(error)):
                raise
            faults.append(f"{path}: {explain(error) or error}")
            continue
        log.info(f"{len(mentions)} mentions in {time.monotonic() - started:.0f} s: {outputs.page}")
    if faults:
        summary = f"{len(faults)} of {len(paths)} files could not be tagged."
        raise UserError("\n".join([summary, *faults] if len(paths) > 1 else faults))


def _method_of(context: str) -> tuple[str, str]:
    """The heuristic and the decoding."""
    if re.fullmatch(PLUGIN_PATTERN, context):
        check_plugin(context)
    elif context not in CONTEXTS:
        raise UserError(
            f"--context: {context!r} should be one of {', '.join(CONTEXTS)}, "
            "or your own module:function."
        )
    heuristic = "none" if context == DEFAULT_CONTEXT else context
    return heuristic, "valid_path" if context == "none" else "joined"


def _prepare_folder(folder: Path) -> None:
    """Checks that the folder can be written to, before any tagging."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise UserError(f"--out: cannot write into {folder}: {error.strerror}.") from error


def _check_nothing_is_overwritten(path: Path, outputs: Outputs) -> None:
    if taken := next(filter(os.path.lexists, outputs), None):
        raise UserError(f"{path}: {taken} exists already. Move it away, or choose another --out.")


def _load(model: str, heuristic: str, skims: bool) -> Callable[[Document], Sequence[Prediction]]:
    log.info(f"loading {model}")
    # Only now, so that a mistyped command does not wait for torch.
    from context_ner.model.pretrained import ReadyModel

    return partial(ReadyModel(model).predict, heuristic=heuristic, skims=skims)
