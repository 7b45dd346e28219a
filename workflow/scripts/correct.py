import logging
from pathlib import Path

from context_ner.conll import write_conll
from context_ner.corpus import read_corpus
from context_ner.correction import apply_flags
from context_ner.flags import FLAGS
from context_ner.storage import atomic

log = logging.getLogger(__name__)


def main(corpus: Path, rules: list[str], corrected: Path, flags: Path | None = None) -> None:
    accepted = [flag for flag in FLAGS.read(flags) if flag.rule in rules] if flags else []
    with atomic(corrected) as scratch:
        for document in read_corpus(corpus):
            write_conll(scratch / f"{document.name}.conll", apply_flags(document, accepted))
    log.info(f"applied {len(accepted)} flags")
