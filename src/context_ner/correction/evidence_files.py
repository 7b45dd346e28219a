"""Loads each book's tags, character list and model predictions for the correction rules."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from context_ner.corpus.conll import read_conll
from context_ner.corpus.reading import find_conll_files
from context_ner.corpus.sources import LIST_SUFFIX
from context_ner.correction.evidence import Evidence
from context_ner.correction.normalisation import Form, normalise_form
from context_ner.correction.opinions import OPINIONS
from context_ner.names.variants import Name, name_variants, read_character_list


def gather_evidence(
    corpus: Path,
    form: Form,
    characters: Path,
    own_lists: Mapping[str, Sequence[Name]],
    opinions: Path | None,
) -> Iterator[Evidence]:
    """Yield an `Evidence` object for each book of a corpus.

    The folder `characters` holds the lists of the books' characters. The list for Emma.conll is
    named Emma.characters. If a book has no list in that folder, its list is taken from `own_lists`.
    The file `opinions` holds a NER model's tag probabilities.
    """
    by_book = OPINIONS.read(opinions) if opinions else {}
    for file in find_conll_files(corpus):
        listed = characters / f"{file.stem}{LIST_SUFFIX}"
        given = name_variants(read_character_list(listed)) if listed.is_file() else set()
        for document in read_conll(file):
            book, _ = normalise_form(document, form)
            names = given or name_variants(own_lists.get(book.name, ()))
            yield Evidence(book, names, by_book.get(book.name))
