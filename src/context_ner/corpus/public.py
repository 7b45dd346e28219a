"""The public corpora that `corpus` can name. resources/downloads.sha256 pins their files."""

from dataclasses import dataclass, replace
from pathlib import Path

from context_ner.corpus.documents import Document
from context_ner.corpus.options import Reading
from context_ner.corpus.reading import read_corpus


@dataclass(frozen=True)
class PublicCorpus:
    """What a study must know of it before it is downloaded. A test measures these facts."""

    files: str  # a pattern of their paths on the download host
    credit: str
    documents: int
    sentences: int
    words: int
    lists: str = ""  # the same for its character lists
    book: str | None = None  # the name of the one document whose chapters its files are
    unit: str = "book"  # what its scores are counted by
    has_paragraphs: bool = False  # in place of sentences
    is_english: bool = True
    may_skim: bool = True
    is_a_part: bool = False  # of a given split, so that `dev_corpus` and `test_corpus` may name it

    def read(self, folder: Path) -> list[Document]:
        books = read_corpus(folder, bool(self.book), Reading(split_sentences=self.has_paragraphs))
        return [replace(book, name=self.book or book.name) for book in books]


def _ncbi(part: str, documents: int, sentences: int, words: int) -> PublicCorpus:
    credit = "NCBI Disease was labelled by Doğan, Leaman and Lu (2014)."
    files = f"spyysalo/ncbi-disease/*/original-data/{part}/*"
    return PublicCorpus(
        files, credit, documents, sentences, words, unit="abstract", may_skim=False, is_a_part=True
    )


_DEKKER = PublicCorpus(
    "CompNet/conivel/*.conll",
    "The corpus was labelled by Dekker, Kuhn and van Erp (2019), and corrected by Amalvy, Labatut "
    "and Dufour (2023).",
    *(40, 12_575, 213_033),
    lists="*.characters",
)
PUBLIC_CORPORA = {
    "dekker": _DEKKER,
    "dekker-original": replace(
        _DEKKER, files="*.gs", credit="The corpus was labelled by Dekker, Kuhn and van Erp (2019)."
    ),
    "public:french": PublicCorpus(
        "obtic-sorbonne/7-romans/*",
        "The novels were labelled by Perrine Maurel, Una Faller and Romaric Parnasse (Maurel, "
        "Amalvy, Labatut and Alrahabi, 2025).",
        *(7, 58_303, 1_322_011),
        has_paragraphs=True,
        is_english=False,
        may_skim=False,
    ),
    "public:moby_dick": PublicCorpus(
        "CompNet/novelshare/*",
        "The novel was labelled by Amalvy and Labatut (2024), for their Novelties corpus.",
        *(1, 10_003, 250_018),
        book="Moby Dick",
        unit="part",
        may_skim=False,
    ),
    "public:wikigold": PublicCorpus(
        "*/wikigold.conll.txt",
        "WikiGold was labelled by Balasuriya, Ringland, Nothman, Murphy and Curran (2009).",
        *(145, 1_696, 39_007),
        unit="article",
    ),
    "public:filings": PublicCorpus(
        "*/SEC-filings/*",
        "The loan agreements were labelled by Salinas Alvarado, Verspoor and Baldwin (2015).",
        *(8, 1_467, 54_256),
        unit="agreement",
    ),
    "public:ncbi_train": _ncbi("train", 593, 5_737, 136_078),
    "public:ncbi_dev": _ncbi("devel", 100, 946, 23_964),
    "public:ncbi_test": _ncbi("test", 100, 971, 24_497),
}
