"""NLTK's English tagger, for documents that bring no parts of speech."""

import socket
from dataclasses import replace
from pathlib import Path

import nltk
from nltk.tag import PerceptronTagger

from context_ner.corpus.documents import Document
from context_ner.errors import UserError
from context_ner.progress import Progress

TAGGER = "averaged_perceptron_tagger_eng"
RESOURCE = f"taggers/{TAGGER}/"
TIMEOUT_SECONDS = 30


def lacks_parts_of_speech(document: Document) -> bool:
    return not document.sentences[0].pos


def fetch_tagger(folder: Path) -> None:
    """Makes `folder` an NLTK data folder with the tagger: the installed copy, or a download."""
    try:
        installed = nltk.data.find(RESOURCE)
    except LookupError:
        _download_tagger(folder)
        return
    (folder / RESOURCE).mkdir(parents=True)
    for part in ("weights", "tagdict", "classes"):
        name = f"{TAGGER}.{part}.json"
        with installed.join(name).open() as file:
            (folder / RESOURCE / name).write_bytes(file.read())


def _download_tagger(folder: Path) -> None:
    socket.setdefaulttimeout(TIMEOUT_SECONDS)  # NLTK would wait for ever behind a firewall
    if not nltk.download(TAGGER, download_dir=str(folder), quiet=True):
        raise UserError(
            "samenoun needs NLTK's English tagger, which is not installed and could not be "
            f"downloaded. On a machine with internet, run `python -m nltk.downloader -d FOLDER "
            f"{TAGGER}`, copy FOLDER here and set NLTK_DATA to it. "
            "A part-of-speech column in the corpus serves too."
        )


def with_parts_of_speech(documents: list[Document], folder: Path) -> list[Document]:
    if not any(map(lacks_parts_of_speech, documents)):
        return documents
    nltk.data.path.insert(0, str(folder.resolve()))
    tagger = PerceptronTagger()
    progress = Progress("tagging parts of speech", len(documents))
    tagged = []
    for document in documents:
        tagged.append(_tag(document, tagger) if lacks_parts_of_speech(document) else document)
        progress.advance()
    return tagged


def _tag(document: Document, tagger: PerceptronTagger) -> Document:
    sentences = (
        replace(sentence, pos=tuple(pos for _, pos in tagger.tag(list(sentence.tokens))))
        for sentence in document.sentences
    )
    return replace(document, sentences=tuple(sentences))
