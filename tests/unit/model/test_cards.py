"""How jobs share GPUs. The locks and processes are real; CUDA's list of cards is not."""

import os
import signal
import tempfile
from select import select
from types import SimpleNamespace

import pytest
import torch
from transformers import BertConfig, BertModel

from context_ner.model import device


@pytest.fixture
def start_job(monkeypatch, tmp_path):
    """Starts a process that sees these cards, by name and GB, and holds its place until killed."""
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    jobs = []

    def start(needs=6, **cards):
        visible = [SimpleNamespace(uuid=name, total_memory=gb * 1e9) for name, gb in cards.items()]
        answer, reply = os.pipe()
        if not (pid := os.fork()):
            try:
                torch.cuda.is_available = lambda: True
                torch.cuda.device_count = visible.__len__
                torch.cuda.get_device_properties = visible.__getitem__
                torch.cuda.set_device = lambda index: None
                os.write(reply, visible[device.claim_device(needs).index].uuid.encode())
                signal.pause()
            finally:
                os._exit(1)
        os.close(reply)

        def card(seconds=10):
            return os.read(answer, 9).decode() if select([answer], [], [], seconds)[0] else None

        jobs.append(pid)
        return SimpleNamespace(card=card, pid=pid)

    yield start
    for pid in jobs:
        os.kill(pid, signal.SIGKILL)
        os.waitpid(pid, 0)


def test_jobs_spread_over_the_cards_as_far_as_their_memory_goes(start_job):
    assert [start_job(a=4, b=24, c=13).card() for _ in range(6)] == list("bbcbcb")
    assert start_job(needs=3, a=4, b=24, c=13).card() == "a"


def test_a_job_that_fits_no_card_has_the_largest_to_itself(start_job):
    assert start_job(needs=9, a=4, b=8).card() == "b"
    assert start_job(needs=1, b=8).card(seconds=0.5) is None


def test_a_job_asks_for_the_memory_that_its_encoder_needs():
    def gigabytes(layers, width, trained_pieces):
        size = {"hidden_size": width, "intermediate_size": 4 * width}
        config = BertConfig(num_hidden_layers=layers, num_attention_heads=4, **size)
        with torch.device("meta"):
            return device.card_gigabytes(BertModel(config), trained_pieces)

    assert gigabytes(6, 384, 8 * 512) < gigabytes(12, 768, 8 * 512) == 6
    assert gigabytes(24, 1024, 0) < 5.7 + 1.5 < gigabytes(24, 1024, 2 * 256) < 11


def test_a_job_takes_only_a_card_that_it_is_shown(start_job):
    assert start_job(b=24).card() == "b"
    assert start_job(b=24, c=24).card() == "c"


def test_a_job_waits_for_a_place_and_a_killed_job_frees_its_own(start_job):
    first = start_job(a=8)
    assert first.card() == "a"
    second = start_job(a=8)
    assert second.card(seconds=0.5) is None
    os.kill(first.pid, signal.SIGKILL)
    assert second.card() == "a"
