"""The steps that fetch a corpus, a model or NLTK's part-of-speech tagger into a study's folder.

A step's results are cached under its key, which is a hash of its fields. step.py has the details.
"""

from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path

from context_ner.corpus.options import DEFAULT_READING, Reading
from context_ner.corpus.public import PUBLIC_CORPORA
from context_ner.corpus.sources import Part, fetch_corpus
from context_ner.files.storage import atomic
from context_ner.steps.step import Identified, Step

# A "ready model" is an existing NER model that a study uses without training it. Increase this
# number when a change to our code affects only how such models are loaded or run. Cached results
# that use a ready model are then computed again.
READY_MODEL_VERSION = 2


@dataclass(frozen=True)
class Download(Step):
    kind, version = "download", 1


@dataclass(frozen=True)
class CorpusDownload(Download):
    # The corpus's name, and the part of the corpus to fetch. The step's key depends on the
    # checksums of that part's files.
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
    # The model's name or folder. The step's key depends on the revision of a Hugging Face model, or
    # on the checksums of a local folder's files.
    source: Identified[str]
    # This is READY_MODEL_VERSION if the model's NER head is kept, and False otherwise. Do not
    # replace False with 0, because the two values give different keys.
    head: int = False
    setting: str = field(default="encoder", compare=False)  # the setting to name in error messages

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
        """Return a fixed key, because every study downloads the same tagger.

        It is the key that a `ModelDownload` of a model named "tagger" would have.
        """
        return ModelDownload(Identified("", "tagger")).key

    def run(self, folder: Path) -> None:
        from context_ner.corpus.parts_of_speech import fetch_tagger

        with atomic(folder) as scratch:
            scratch.mkdir()
            if self.is_needed:
                fetch_tagger(scratch, self.mirror)
