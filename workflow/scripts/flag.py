import logging
from collections import Counter
from pathlib import Path

from context_ner.characters import name_variants, read_character_list
from context_ner.conll import read_conll
from context_ner.corpus import character_list_of, find_conll_files
from context_ner.flag_table import write_flag_table
from context_ner.flags import FLAGS, find_flags

log = logging.getLogger(__name__)


def main(corpus: Path, flags: Path, table: Path) -> None:
    documents, found = [], []
    for file in find_conll_files(corpus):
        listed = character_list_of(file)
        names = name_variants(read_character_list(listed)) if listed.is_file() else set()
        for document in read_conll(file):
            documents.append(document)
            found += find_flags(document, names)
    FLAGS.write(flags, found)
    write_flag_table(table, found, documents)
    log.info(f"flags: {dict(Counter(flag.rule for flag in found))}")
