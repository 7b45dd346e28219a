"""Lists the public corpora that the `corpus` setting can name.

resources/downloads.sha256 pins the checksums of their files.
"""

from dataclasses import dataclass, replace
from pathlib import Path

from context_ner.corpus.documents import Document
from context_ner.corpus.options import Reading
from context_ner.corpus.reading import read_corpus


@dataclass(frozen=True)
class PublicCorpus:
    """The facts about a corpus that the workflow needs before it downloads the corpus.

    A test in tests/workflow/test_real_corpus.py compares the counts with the downloaded files.
    """

    files: str  # A pattern that matches the paths of the corpus's texts on the download host.
    credit: str
    documents: int
    sentences: int
    words: int
    # Some corpora come with a list of the people in each novel. `lists` is the pattern of the
    # paths of those lists.
    lists: str = ""
    book: str | None = None  # The name of the book, if the files are the chapters of one book.
    # The noun that reports use for one test document, such as "book" or "abstract".
    unit: str = "book"
    has_paragraphs: bool = False  # True if the files mark paragraphs instead of sentences.
    is_english: bool = True
    # Skimming saves time by not running the model on sentences in which no word looks like a name.
    # `may_skim` is False if skimming would miss too many of the corpus's entities.
    may_skim: bool = True
    # True if the corpus is the training, dev or test part of a published split. The settings
    # `dev_corpus` and `test_corpus` may name such a part.
    is_a_part: bool = False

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
    documents=40,
    sentences=12_575,
    words=213_033,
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
        documents=7,
        sentences=58_303,
        words=1_322_011,
        has_paragraphs=True,
        is_english=False,
        may_skim=False,
    ),
    "public:moby_dick": PublicCorpus(
        "CompNet/novelshare/*",
        "The novel was labelled by Amalvy and Labatut (2024), for their Novelties corpus.",
        documents=1,
        sentences=10_003,
        words=250_018,
        book="Moby Dick",
        unit="part",
        may_skim=False,
    ),
    "public:wikigold": PublicCorpus(
        "*/wikigold.conll.txt",
        "WikiGold was labelled by Balasuriya, Ringland, Nothman, Murphy and Curran (2009).",
        documents=145,
        sentences=1_696,
        words=39_007,
        unit="article",
    ),
    "public:filings": PublicCorpus(
        "*/SEC-filings/*",
        "The loan agreements were labelled by Salinas Alvarado, Verspoor and Baldwin (2015).",
        documents=8,
        sentences=1_467,
        words=54_256,
        unit="agreement",
    ),
    "public:ncbi_train": _ncbi("train", 593, 5_737, 136_078),
    "public:ncbi_dev": _ncbi("devel", 100, 946, 23_964),
    "public:ncbi_test": _ncbi("test", 100, 971, 24_497),
}
