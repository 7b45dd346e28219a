"""Models as people have them: incomplete, pinned to a revision, or behind a hub that is down."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import sentencepiece
from safetensors.torch import load_file, save_file
from transformers import DebertaV2Config, DebertaV2Model, RobertaConfig, RobertaModel

from context_ner.errors import UserError, explain
from context_ner.model.inference import classify
from context_ner.model.loading import load_encoder
from context_ner.prediction.inputs import build_inputs
from context_ner.recognizer.second_opinion import ask_model

SIZE = {
    "hidden_size": 32,
    "intermediate_size": 64,
    "num_attention_heads": 2,
    "num_hidden_layers": 1,
}
OLD, NEW = "a" * 40, "b" * 40


def renamed(model, folder, rename):
    shutil.copytree(model, folder)
    weights = load_file(folder / "model.safetensors")
    save_file({rename(key): value for key, value in weights.items()}, folder / "model.safetensors")
    return str(folder)


def test_weights_that_would_be_random_are_refused(tiny_bert, trained, tmp_path):
    wrapped = renamed(tiny_bert, tmp_path / "a", lambda key: f"wrapper.inner.{key}")
    with pytest.raises(UserError, match=r"encoder: .* lacks 21 of the weights"):
        load_encoder(wrapped, "encoder", ["O"])
    other_head = renamed(trained, tmp_path / "b", lambda key: key.replace("classifier", "tagger"))
    with pytest.raises(UserError, match=r"lacks 2 of the weights .* classifier\.bias"):
        load_encoder(other_head, "--model")
    assert load_encoder(other_head, "encoder", ["O", "B-X"]).labels == ["O", "B-X"]


@pytest.mark.parametrize(
    ("setting", "message"),
    [({"position_embedding_type": "relative_key"}, "would ignore"), ({"vocab_size": 7}, "lacks 1")],
)
def test_a_config_that_the_weights_do_not_fit_is_refused(tiny_bert, tmp_path, setting, message):
    config = shutil.copytree(tiny_bert, tmp_path / "me@home") / "config.json"
    config.write_text(json.dumps(json.loads(config.read_text()) | setting))
    with pytest.raises(UserError, match=message):
        load_encoder(str(config.parent), "encoder", ["O"])


def test_a_tokenizer_may_come_as_a_sentencepiece_file_alone(stories, tmp_path):
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=(" ".join(s.tokens) for story in stories for s in story.sentences),
        model_prefix=str(tmp_path / "spm"),
        vocab_size=300,
        control_symbols=["[CLS]", "[SEP]"],
        minloglevel=2,
    )
    DebertaV2Model(DebertaV2Config(vocab_size=310, pooler_hidden_size=32, **SIZE)).save_pretrained(
        tmp_path
    )
    encoder = load_encoder(str(tmp_path), "encoder", ["O"])
    assert encoder.tokenizer.decode(encoder.split_into_pieces(["bread"]).rows[:, 0]) == "bread"


def test_a_full_input_fits_a_roberta_with_512_positions(tiny_bert, tmp_path):
    shutil.copytree(tiny_bert, tmp_path, dirs_exist_ok=True)
    RobertaModel(
        RobertaConfig(vocab_size=999, max_position_embeddings=512, **SIZE)
    ).save_pretrained(tmp_path)
    encoder = load_encoder(str(tmp_path), "encoder", ["O"])
    inputs = build_inputs([encoder.split_into_pieces(["the"] * 600)], 0, (), encoder.frame)
    assert (len(inputs[0].rows), len(classify(encoder, inputs))) == (510, 600)


def test_our_model_is_known_without_its_training_record_and_readable_by_others(trained):
    assert not (trained / "training.json").exists()
    assert not load_encoder(str(trained), "model").frame.is_third_party
    assert len({file.stat().st_mode for file in trained.iterdir()}) == 1


def test_a_correction_model_must_know_persons(trained, stories, tmp_path):
    config = shutil.copytree(trained, tmp_path / "model") / "config.json"
    config.write_text(config.read_text().replace("-PER", "-PERSON"))
    with pytest.raises(UserError, match="has LOC, ORG, PERSON"):
        ask_model(config.parent, stories, tmp_path)


def test_a_cached_revision_loads_without_asking_the_hub(trained, server, tmp_path):
    cached = tmp_path / "hub/models--me--ner"
    for revision, kind in (OLD, "OLD"), (NEW, "NEW"):
        config = shutil.copytree(trained, cached / "snapshots" / revision) / "config.json"
        config.write_text(config.read_text().replace("-LOC", f"-{kind}"))
    (cached / "refs").mkdir()
    (cached / "refs/main").write_text(NEW)
    server.failures = 99
    program = (
        "import sys; from context_ner.model.loading import load_encoder\n"
        "for name in sys.argv[1:]: print(load_encoder(name, '').labels[1])"
    )
    hub = {"HF_HUB_OFFLINE": "0", "HF_ENDPOINT": server.url, "HF_HUB_CACHE": str(cached.parent)}
    command = [sys.executable, "-c", program, f"me/ner@{OLD}", "me/ner"]
    done = subprocess.run(command, env=os.environ | hub, capture_output=True, text=True)
    assert done.stdout.split() == ["B-OLD", "B-NEW"], done.stderr
    assert not [path for path in server.requests if "me/ner" in path]


def test_a_training_step_on_a_gpu_needs_no_network(tiny_bert):
    command = [sys.executable, Path(__file__).with_name("fake_cuda_step.py"), tiny_bert]
    environment = os.environ | {"HF_HUB_OFFLINE": "1", "USE_HUB_KERNELS": "YES"}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert done.stdout.split() == ["cuda:0"], done.stderr


def test_a_card_that_is_too_old_is_explained():
    error = RuntimeError("CUDA error: no kernel image is available for execution on the device")
    assert "cu126" in explain(error)
