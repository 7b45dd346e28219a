"""Adds parts of speech, with NLTK's English tagger, to documents that have none."""

import json
import zipfile
from dataclasses import replace
from pathlib import Path

import nltk
from nltk.tag import PerceptronTagger

from context_ner.corpus.documents import Document
from context_ner.errors import UserError
from context_ner.files.download import download_files
from context_ner.progress import Progress

TAGGER = "averaged_perceptron_tagger_eng"
RESOURCE = f"taggers/{TAGGER}/"
FILES = [f"{TAGGER}.{part}.json" for part in ("weights", "tagdict", "classes")]
ARCHIVE = f"nltk/nltk_data/gh-pages/packages/taggers/{TAGGER}.zip"


def lacks_parts_of_speech(document: Document) -> bool:
    return not document.sentences[0].pos


def fetch_tagger(folder: Path, mirror: str | None = None) -> None:
    """Put NLTK's tagger into `folder`, which then serves as an NLTK data folder.

    The tagger is copied if it is already installed, and is downloaded otherwise.
    """
    (folder / RESOURCE).mkdir(parents=True)
    try:
        installed = nltk.data.find(RESOURCE)
    except LookupError:
        _download_tagger(folder, mirror)
        return
    for name in FILES:
        with installed.join(name).open() as file:
            (folder / RESOURCE / name).write_bytes(file.read())


def _download_tagger(folder: Path, mirror: str | None) -> None:
    """Download the tagger's files into `folder`.

    NLTK's own downloader is not used, for two reasons. It refuses to work through a proxy, and it
    refuses to download into a group-writable folder.
    """
    try:
        # No checksum is pinned, because NLTK publishes no fixed version.
        download_files({ARCHIVE: None}, folder, mirror)
        file = folder / Path(ARCHIVE).name
        with zipfile.ZipFile(file) as archive:
            for name in FILES:
                (folder / RESOURCE / name).write_bytes(archive.read(f"{TAGGER}/{name}"))
    except (UserError, zipfile.BadZipFile, KeyError) as error:
        raise UserError(
            f"samenoun needs NLTK's English tagger, which is not installed. {error}\n"
            f"Or, on a machine with internet, run `python -m nltk.downloader -d FOLDER {TAGGER}`, "
            "copy FOLDER here and set NLTK_DATA to it. "
            "A part-of-speech column in the corpus makes the tagger unnecessary."
        ) from error
    file.unlink()


def load_tagger(folder: Path) -> PerceptronTagger:
    parts = [json.loads((folder / RESOURCE / name).read_bytes()) for name in FILES]
    return PerceptronTagger.decode_json_obj(parts)


def with_parts_of_speech(documents: list[Document], folder: Path) -> list[Document]:
    if not any(map(lacks_parts_of_speech, documents)):
        return documents
    tagger = load_tagger(folder)
    progress = Progress("tagging parts of speech", len(documents))
    tagged = []
    for document in documents:
        tagged.append(
            tag_document(document, tagger) if lacks_parts_of_speech(document) else document
        )
        progress.advance()
    return tagged


def tag_document(document: Document, tagger: PerceptronTagger) -> Document:
    sentences = (
        replace(sentence, pos=tuple(pos for _, pos in tagger.tag(list(sentence.tokens))))
        for sentence in document.sentences
    )
    return replace(document, sentences=tuple(sentences))
