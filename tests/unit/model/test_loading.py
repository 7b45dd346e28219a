"""Models as people have them: incomplete, pinned to a revision, or behind a hub that is down."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from safetensors.torch import load_file, save_file

from context_ner.errors import UserError, explain
from context_ner.model.loading import load_encoder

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


def test_a_cached_revision_loads_without_asking_the_hub(trained, server, tmp_path):
    cached = tmp_path / "hub/models--me--ner"
    for revision, kind in (OLD, "OLD"), (NEW, "NEW"):
        config = shutil.copytree(trained, cached / "snapshots" / revision) / "config.json"
        config.write_text(config.read_text().replace("-LOC", f"-{kind}"))
    (cached / "refs").mkdir()
    (cached / "refs/main").write_text(NEW)
    server.failures = 99
    program = (
        "import sys; from context_ner.model.pretrained import ReadyModel\n"
        "for name in sys.argv[1:]: print(ReadyModel(name).labels[1])"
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
