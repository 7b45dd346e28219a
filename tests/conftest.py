import fcntl
import os
import shutil
import string
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from workspace import Workspace

from context_ner.corpus.reading import read_corpus
from context_ner.corpus.sentences import split_sentences
from context_ner.corpus.sources import local_path
from context_ner.model.recipe import Recipe

os.environ["HF_HUB_OFFLINE"] = "1"  # no test may lean on the network


@pytest.fixture(scope="session")
def stories():
    return [split_sentences(document) for document in read_corpus(local_path("demo"))]


@pytest.fixture(scope="session")
def mirror():
    folder = os.environ.get("CONTEXT_NER_MIRROR", "")
    if not (folder and Path(folder).is_dir()):
        pytest.skip("CONTEXT_NER_MIRROR names no folder")
    return folder


@pytest.fixture(scope="session")
def tiny_bert(tmp_path_factory, stories):
    """A real, untrained BERT. It knows the demo's common words, and spells out the rest."""
    import torch
    from transformers import BertConfig, BertModel, BertTokenizer

    words = {t for d in stories for s in d.sentences for t in s.tokens if t.islower()}
    letters = string.ascii_letters + string.digits + string.punctuation
    pieces = sorted(words | set(letters) | {f"##{letter}" for letter in letters})
    vocab = {piece: n for n, piece in enumerate(["[PAD]", "[UNK]", "[CLS]", "[SEP]", *pieces])}
    folder = tmp_path_factory.mktemp("tiny_bert")
    tokenizer = BertTokenizer(vocab=vocab, do_lower_case=False)
    tokenizer.save_pretrained(folder)
    torch.manual_seed(0)
    size = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}
    config = BertConfig(vocab_size=len(tokenizer), num_hidden_layers=1, **size)
    BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def trained(tiny_bert, stories, tmp_path_factory):
    """The tiny BERT, trained on the demo."""
    from context_ner.model.training import train

    folder = tmp_path_factory.mktemp("trained")
    contexts = {story.name: [()] * len(story.sentences) for story in stories}
    recipe = Recipe(epochs=15, batch_size=8, learning_rate=5e-3, schedule="linear", shuffle=True)
    train(tiny_bert, stories, contexts, recipe, seed=0)[0].save(folder)
    return folder


QUIET = ["background-networking", "component-update", "sync", "quic", "gpu", "dev-shm-usage"]


@pytest.fixture
def browser():
    if not (driver := shutil.which("chromedriver")):
        pytest.skip("chromedriver is not installed")
    from selenium import webdriver

    options = webdriver.ChromeOptions()
    arguments = ["--headless", "--no-first-run", *(f"--disable-{name}" for name in QUIET)]
    for argument in arguments + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(argument)
    with webdriver.Chrome(options, webdriver.ChromeService(driver)) as chromium:
        yield chromium


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        if self.server.failures:
            self.server.failures -= 1
            self.send_error(503)
        else:
            super().do_GET()

    def copyfile(self, source, destination):
        if self.server.cuts:
            self.server.cuts -= 1
            destination.write(source.read()[:5])
        else:
            super().copyfile(source, destination)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path):
    """Serves `server.folder` on loopback, after `failures` refusals and `cuts` broken answers."""
    folder = tmp_path / "served"
    folder.mkdir()
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as http:
        http.folder, http.requests, http.failures, http.cuts = folder, [], 0, 0
        http.url = f"http://127.0.0.1:{http.server_port}"
        threading.Thread(target=http.serve_forever, args=[0.01], daemon=True).start()
        yield http
        http.shutdown()


def once_for_all_workers(tmp_path_factory, name, run, tiny_bert):
    shared = tmp_path_factory.getbasetemp()
    shared = shared.parent if "PYTEST_XDIST_WORKER" in os.environ else shared
    workspace = Workspace(shared / name)
    with (shared / f"{name}.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not workspace.folder.exists():
            workspace.folder.mkdir()
            run(workspace, tiny_bert)
    assert (workspace.results / "provenance").exists()
    return workspace


@pytest.fixture(scope="session")
def finished_study(tmp_path_factory, tiny_bert):
    """A tiny study with a model for each heuristic, run to its figures."""
    return once_for_all_workers(tmp_path_factory, "a study's folder", run_tiny_study, tiny_bert)


@pytest.fixture(scope="session")
def finished_baseline(tmp_path_factory, tiny_bert):
    """The smallest study, one model without context, run to its metrics."""
    return once_for_all_workers(tmp_path_factory, "baseline", run_baseline, tiny_bert)


def run_baseline(workspace, tiny_bert):
    workspace.install()
    shutil.copytree(local_path("demo"), workspace.folder / "books")
    shutil.copytree(tiny_bert, workspace.folder / "bert")
    workspace.configure(
        study="tiny",
        corpus="books",
        encoder="./bert",
        correction={"model": None, "apply": []},
        heuristics=["none"],
        oracles=[],
        decodings=[],
        only_folds=[0],
        training={"shared_on": [], "epochs": 8, "learning_rate": 5e-3},
    )
    workspace.run("metrics")


def run_tiny_study(workspace, tiny_bert):
    workspace.install()
    shutil.copytree(local_path("demo"), workspace.folder / "my {books}; $HOME <i>")
    workspace.configure(
        study="tiny",
        corpus="my {books}; $HOME <i>",
        encoder=str(tiny_bert),
        correction={"model": None},
        heuristics=["bm25"],
        oracles=["samenoun", "bm25", "bm25_restricted"],
        k=[1, 2],
        candidates=4,
        only_folds=[0],
        training={"k": [1, 2], "shared_on": [], "epochs": 8, "learning_rate": 5e-3},
    )
    workspace.run("--cores", "8")


@pytest.fixture
def empty(tmp_path):
    workspace = Workspace(tmp_path)
    workspace.install()
    return workspace


@pytest.fixture
def study(finished_study, tmp_path):
    return finished_study.copy_to(tmp_path / "study")


@pytest.fixture
def baseline(finished_baseline, tmp_path):
    return finished_baseline.copy_to(tmp_path / "baseline")


@pytest.fixture(scope="session")
def public(tiny_bert, stories, tmp_path_factory):
    """A tiny model as other people train them."""
    from public_models import train_public_model
    from transformers import AutoTokenizer

    tokenizer, folder = AutoTokenizer.from_pretrained(tiny_bert), tmp_path_factory.mktemp("public")
    return train_public_model(folder, tokenizer, "bert", "IOB2", stories)


@pytest.fixture(scope="session")
def texts(stories):
    return [" ".join(token for s in story.sentences for token in s.tokens) for story in stories]
