"""Measures how fast this machine runs an encoder, without needing the encoder's trained weights."""

import json
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import torch
from transformers import AutoConfig, AutoModelForTokenClassification

from context_ner.model.device import pieces_per_pass
from context_ner.model.inference import classify
from context_ner.model.network import Network
from context_ner.model.sources import Speed, name_and_revision
from context_ner.model.training_loop import backpropagate, make_optimizer
from context_ner.prediction.inputs import Frame, Pieces, build_inputs
from context_ner.prediction.tagger import Tagger

SECONDS_PER_READING = 1.5
# The number of words that are tagged in each input. A sentence in the paper's corpus has about this
# many words.
WORDS_TAGGED = 17
LABELS = ["O", "B-NAME"]


def measure_speed(encoder: str, length: int, batch_size: int, bfloat16: bool) -> Speed:
    """Time the encoder's training and prediction on inputs of `length` wordpieces.

    The timings include the CPU's work on each input, such as building the batch. With a fast GPU,
    that work is the bottleneck.
    """
    torch.set_num_threads(1)
    name, revision = name_and_revision(encoder)
    config = AutoConfig.from_pretrained(name, revision=revision, num_labels=len(LABELS))
    model: Any = AutoModelForTokenClassification.from_config(config, dtype=torch.float32)
    # This bias makes the model tag nearly every word as O, which is the cheapest prediction to
    # store.
    model.classifier.bias.data[0] = 10
    network = Network(model)
    network.move_to_best_device(length * batch_size)
    length = min(length, config.max_position_embeddings - 2)
    count = max(1, pieces_per_pass(model) // 2 // length)
    rows = np.zeros((length - 2, 3), dtype=np.int64)
    rows[:, 0] = np.random.default_rng(0).integers(3, config.vocab_size, len(rows))
    sentences = [Pieces(rows, np.arange(len(rows))[:WORDS_TAGGED])] * count
    frame = Frame(0, 0, length)
    # A real training updates few rows of the word embedding, so the embedding is frozen here.
    model.get_input_embeddings().requires_grad_(False)
    optimizer = make_optimizer(network)

    def train(inputs: int) -> None:
        backpropagate(network, build_inputs(sentences, 0, (), frame) * inputs, seed=0)
        optimizer.step()
        optimizer.zero_grad()

    def predict(inputs: int) -> None:
        Tagger({"": sentences[:inputs]}, frame, LABELS, partial(classify, network)).predict_alone()

    model.train()
    training = _inputs_per_second(train, min(count, batch_size), model.device) if batch_size else 1
    model.eval()
    if bfloat16:
        network.round_for_prediction()
    return Speed(
        length * training,
        length * _inputs_per_second(predict, count, model.device),
        4 * model.num_parameters() / 1e6,
        torch.cuda.device_count() if model.device.type == "cuda" else 0,
    )


def _inputs_per_second(step: Callable[[int], None], inputs: int, device: torch.device) -> float:
    wait = torch.get_device_module(device).synchronize
    step(1)  # the first step allocates memory
    wait()
    started = time.perf_counter()
    done = 0
    while time.perf_counter() - started < SECONDS_PER_READING:
        step(inputs)
        done += inputs
        wait()
    return done / (time.perf_counter() - started)


if __name__ == "__main__":
    print(json.dumps(measure_speed(*json.loads(sys.argv[1]))))
