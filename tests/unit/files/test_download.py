import hashlib
import json
import zipfile

import nltk
import pytest

from context_ner.corpus.documents import Document, Sentence
from context_ner.corpus.parts_of_speech import (
    ARCHIVE,
    FILES,
    TAGGER,
    fetch_tagger,
    with_parts_of_speech,
)
from context_ner.errors import UserError
from context_ner.files.download import download_files

PATH = "owner/repo/commit/book.conll"
TEXT = b"Orla B-PER\n"
CHECKSUMS = {PATH: hashlib.sha256(TEXT).hexdigest()}


@pytest.fixture
def host(server):
    (server.folder / PATH).parent.mkdir(parents=True)
    (server.folder / PATH).write_bytes(TEXT)
    return server


@pytest.mark.parametrize("kind", ["url", "folder"])
def test_a_mirror_stands_in_for_the_host(host, tmp_path, kind):
    download_files(CHECKSUMS, tmp_path / "out", f"{getattr(host, kind)}/")
    assert (tmp_path / "out/book.conll").read_bytes() == TEXT


def test_a_passing_failure_is_retried(host, tmp_path):
    host.failures = 1
    download_files(CHECKSUMS, tmp_path / "out", host.url)
    assert host.requests == [f"/{PATH}"] * 2
    assert (tmp_path / "out/book.conll").read_bytes() == TEXT


def test_a_failed_download_names_the_mirror_setting(host, tmp_path):
    host.failures = 99
    with pytest.raises(UserError, match=r"(?s)Could not download .*503.*CONTEXT_NER_MIRROR"):
        download_files(CHECKSUMS, tmp_path / "out", host.url)


def test_a_cut_download_is_retried_and_never_kept(host, tmp_path):
    host.cuts = 4
    with pytest.raises(UserError, match=r"Could not download .*Connection broken"):
        download_files(CHECKSUMS, tmp_path / "out", host.url)
    assert not list((tmp_path / "out").iterdir())
    download_files(CHECKSUMS, tmp_path / "out", host.url)
    assert (tmp_path / "out/book.conll").read_bytes() == TEXT


def test_other_bytes_are_refused_and_not_kept(host, tmp_path):
    (host.folder / PATH).write_bytes(TEXT[:4])
    with pytest.raises(UserError, match="checksum"):
        download_files(CHECKSUMS, tmp_path / "out", str(host.folder))
    assert not list((tmp_path / "out").iterdir())


def test_a_missing_tagger_says_what_to_do(server, tmp_path, monkeypatch):
    monkeypatch.setattr(nltk.data, "path", [])
    with pytest.raises(UserError, match="set NLTK_DATA"):
        fetch_tagger(tmp_path / "nltk_data", str(server.folder))


def test_the_tagger_is_downloaded_and_read_in_a_folder_that_a_group_shares(
    server, tmp_path, monkeypatch
):
    monkeypatch.setattr(nltk.data, "path", [])
    (server.folder / ARCHIVE).parent.mkdir(parents=True)
    with zipfile.ZipFile(server.folder / ARCHIVE, "w") as archive:
        for name, part in zip(FILES, [{}, {"Orla": "NNP"}, ["VB"]], strict=True):
            archive.writestr(f"{TAGGER}/{name}", json.dumps(part))
    (folder := tmp_path / "nltk_data").mkdir()
    folder.chmod(0o775)
    fetch_tagger(folder, server.url)
    book = Document("book", (Sentence(("Orla", "sang"), ("O", "O")),))
    assert with_parts_of_speech([book], folder)[0].sentences[0].pos == ("NNP", "VB")
