"""Checks this machine's GPU against its CPU, and prints its speed. Run it with `make test-gpu`.

`make test` runs the same code on whatever device there is, so that it stays in working order.
"""

import os

import numpy as np
import pytest
import torch
import transformers

from context_ner.model.device import claim_device
from context_ner.model.inference import word_logits
from context_ner.model.network import Network
from context_ner.model.probe import measure_speed
from context_ner.model.recipe import Recipe
from context_ner.model.training_loop import fit
from context_ner.prediction.inputs import Frame, Pieces, build_inputs

LABELS, STEPS = 7, 12
TRAINING_LENGTH = 90  # wordpieces of an input in the paper's grid


@pytest.fixture(scope="module", autouse=True)
def card():
    device = claim_device()
    if device.type != "cuda" and os.environ.get("REQUIRE_GPU"):
        pytest.exit(f"torch {torch.__version__} finds no GPU that it can use.", returncode=1)
    return device


def network_on(device):
    """BERT's width with random weights, so nothing is downloaded. Dropout differs by device."""
    torch.manual_seed(0)
    config = transformers.BertConfig(
        num_hidden_layers=4,
        vocab_size=1100,
        num_labels=LABELS,
        hidden_dropout_prob=0,
        attention_probs_dropout_prob=0,
    )
    return Network(transformers.BertForTokenClassification(config).eval().to(device))


@pytest.fixture(scope="module")
def inputs():
    rng, book = np.random.default_rng(0), []
    for length in rng.integers(5, 60, 24):
        ids = rng.integers(1000, 1050, length)
        book.append(Pieces(np.stack([ids, 0 * ids, ids % LABELS], 1), np.arange(length)))
    frame = Frame(101, 102, 512)
    return [build_inputs(book, n, tuple(range(n))[-2:], frame)[0] for n in range(len(book))]


def test_the_gpu_predicts_as_the_cpu_does(card, inputs):
    on_gpu, on_cpu = (word_logits(network_on(device), inputs) for device in (card, "cpu"))
    assert np.abs(on_gpu - on_cpu).mean() < 0.05 * on_cpu.std()


def test_the_gpu_trains_as_the_cpu_does(card, inputs):
    batches = [inputs[:8], inputs[8:16], inputs[16:]] * (STEPS // 3)
    recipe = Recipe(STEPS // 3, 8, 5e-5, "constant", shuffle=False)
    on_gpu, on_cpu = (fit(network_on(device), batches, recipe, seed=0) for device in (card, "cpu"))
    assert on_gpu == pytest.approx(on_cpu, rel=0.05)
    assert on_gpu[-1] < 0.8 * on_gpu[0]


def test_the_speed_of_a_base_size_model(card, tmp_path, capsys):
    on_gpu = card.type == "cuda"
    transformers.BertConfig(num_hidden_layers=12 if on_gpu else 1).save_pretrained(tmp_path)
    speed = measure_speed(str(tmp_path), TRAINING_LENGTH, batch_size=8, bfloat16=False)
    if on_gpu:
        with capsys.disabled():
            print(
                f"\n{torch.cuda.get_device_name(card)}, one job, in wordpieces a second: "
                f"{speed.training:,.0f} in training, {speed.predicting:,.0f} in prediction"
            )
    assert bool(speed.cards) == on_gpu
    assert min(speed.training, speed.predicting) > 0
