"""The steps that fetch a corpus, a model or NLTK's tagger into a study's folder."""

from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path

from context_ner.corpus.options import DEFAULT_READING, Reading
from context_ner.corpus.public import PUBLIC_CORPORA
from context_ner.corpus.sources import Part, fetch_corpus
from context_ner.files.storage import atomic
from context_ner.steps.step import Identified, Step

# Raise this when only the loading or the reading of other people's NER models changes.
READY_MODEL_VERSION = 2


@dataclass(frozen=True)
class Download(Step):
    kind, version = "download", 1


@dataclass(frozen=True)
class CorpusDownload(Download):
    # The corpus's name and the part to fetch. The key holds the checksums of that part's files.
    files: Identified[tuple[str, Part]]
    _: KW_ONLY
    test_corpus: str | None = None
    dev_corpus: str | None = None
    join_chapters: bool = False
    reading: Reading = DEFAULT_READING
    mirror: str | None = field(default=None, compare=False)

    @property
    def is_worth_storing(self) -> bool:
        corpus, _ = self.files.value
        return corpus in PUBLIC_CORPORA

    def run(self, folder: Path) -> None:
        corpus, part = self.files.value
        with atomic(folder) as scratch:
            options = self.test_corpus, self.join_chapters, self.reading, self.dev_corpus
            fetch_corpus(corpus, part, scratch, self.mirror, *options)


@dataclass(frozen=True)
class ModelDownload(Download):
    source: Identified[str]  # the key holds a hub model's revision, or a folder's checksums
    # READY_MODEL_VERSION if the model's NER head is kept, and False if not. 0 would change the key.
    head: int = False
    setting: str = field(default="encoder", compare=False)  # what error messages call the model

    def run(self, folder: Path) -> None:
        from context_ner.model.loading import fetch_encoder

        with atomic(folder) as scratch:
            fetch_encoder(self.source.value, scratch, bool(self.head), self.setting)


@dataclass(frozen=True)
class TaggerDownload(Download):
    is_needed: bool = True
    mirror: str | None = field(default=None, compare=False)

    @property
    def is_worth_storing(self) -> bool:
        return self.is_needed

    @property
    def key(self) -> str:
        """Return the key of a model named "tagger", because there is only one tagger to store."""
        return ModelDownload(Identified("", "tagger")).key

    def run(self, folder: Path) -> None:
        from context_ner.corpus.parts_of_speech import fetch_tagger

        with atomic(folder) as scratch:
            scratch.mkdir()
            if self.is_needed:
                fetch_tagger(scratch, self.mirror)
