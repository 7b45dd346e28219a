import logging
from dataclasses import replace
from types import SimpleNamespace

import pytest
import torch
from builders import load_tagger

from context_ner.model import checkpoints, inference, training_loop
from context_ner.model.recipe import Recipe
from context_ner.model.training import train
from context_ner.model.validation import Validation

RECIPE = Recipe(epochs=2, batch_size=16, learning_rate=5e-3, schedule="linear", shuffle=True)


def save_at_every_step(patch):
    patch.setattr(checkpoints, "SECONDS_BETWEEN_SAVES", 0)
    patch.setattr(checkpoints, "WORK_PER_SECOND_OF_SAVING", 0)


@pytest.fixture
def fit(tiny_bert, stories, tmp_path, caplog):
    caplog.set_level(logging.INFO, "context_ner")

    def fit(encoder=tiny_bert, book=stories[0], context=(), recipe=RECIPE, seed=0, version="a"):
        contexts = {book.name: [context] * len(book.sentences)}
        return train(encoder, [book], contexts, recipe, seed, tmp_path / "run0.pt", version)

    return fit


@pytest.fixture
def checkpoint(fit, tmp_path):
    """Of a training that was stopped in its fourth step."""
    steps, backpropagate = iter(range(3)), training_loop.backpropagate
    with pytest.MonkeyPatch.context() as patch, pytest.raises(StopIteration):
        save_at_every_step(patch)
        patch.setattr(
            training_loop, "backpropagate", lambda *a: (next(steps), backpropagate(*a))[1]
        )
        fit()
    return tmp_path / "run0.pt"


@pytest.mark.parametrize(("saving", "wait"), [(1, 120), (7, 350)])
def test_a_slow_save_puts_the_next_one_off(tmp_path, monkeypatch, saving, wait):
    ended = 120 + saving
    clock = iter([0, 120, ended, ended + wait - 1, ended + wait])
    monkeypatch.setattr(checkpoints, "time", SimpleNamespace(monotonic=clock.__next__))
    checkpoint = checkpoints.Checkpoint(tmp_path / "a.pt", "a")
    checkpoint.write("state")
    assert [checkpoint.is_due(), checkpoint.is_due()] == [False, True]


def test_a_resumed_training_ends_with_the_same_model(fit, checkpoint, caplog):
    resumed, resumed_losses, _ = fit()
    assert "resuming after step 3" in caplog.text
    checkpoint.unlink()
    undisturbed, losses, _ = fit()
    assert resumed_losses == losses
    assert all(map(torch.equal, resumed.model.parameters(), undisturbed.model.parameters()))


def test_the_best_weights_on_the_development_set_are_kept_through_an_interruption(
    tiny_bert, stories, tmp_path, monkeypatch
):
    contexts = {book.name: [()] * len(book.sentences) for book in stories}
    recipe, weights_at = replace(RECIPE, epochs=4), []

    def fit(scores, checkpoint=None):
        def score(validation):
            weights_at.append(validation._encoder.model.classifier.weight.clone())
            return next(scores)

        monkeypatch.setattr(Validation, "_f1", score)
        return train(
            tiny_bert, stories[:1], contexts, recipe, 0, checkpoint, "", None, stories[1:2]
        )

    undisturbed = fit(iter([10, 30, 20, 5]))
    assert list(undisturbed.dev_scores.values()) == [10, 30, 20, 5]
    assert torch.equal(undisturbed.encoder.model.classifier.weight, weights_at[1])
    assert not torch.equal(weights_at[1], weights_at[3])
    assert undisturbed.losses == train(tiny_bert, stories[:1], contexts, recipe, 0).losses

    save_at_every_step(monkeypatch)
    with pytest.raises(StopIteration):
        fit(iter([10, 30]), tmp_path / "run0.pt")
    resumed = fit(iter([20, 5]), tmp_path / "run0.pt")
    assert resumed.dev_scores == undisturbed.dev_scores
    parameters = (each.encoder.model.parameters() for each in (resumed, undisturbed))
    assert all(map(torch.equal, *parameters))


def test_a_resumed_prediction_runs_only_the_batches_that_are_left(
    trained, stories, tmp_path, monkeypatch
):
    save_at_every_step(monkeypatch)
    compute_logits, passes = inference.compute_logits, []

    def predict(stop_after=None, version="a"):
        def counted(*arguments, **options):
            if len(passes) == stop_after:
                raise KeyboardInterrupt
            passes.append(1)
            return compute_logits(*arguments, **options)

        passes.clear()
        monkeypatch.setattr(inference, "compute_logits", counted)
        tagger = load_tagger(trained, stories, checkpoint=tmp_path / "a.pt", version=version)
        return tagger.predict_alone(), len(passes)

    undisturbed, batches = predict(version="b")
    with pytest.raises(KeyboardInterrupt):
        predict(stop_after=inference.BATCHES_PER_CORE)
    assert predict() == (undisturbed, batches - inference.BATCHES_PER_CORE)


@pytest.mark.parametrize("change", ["seed", "version", "recipe", "context", "book", "encoder"])
def test_a_checkpoint_from_other_settings_is_not_used(
    fit, checkpoint, caplog, stories, trained, change
):
    first, *rest = stories[0].sentences
    retagged = replace(first, tags=(*first.tags[:-1], "B-PER"))
    others = {
        "seed": 1,
        "version": "b",
        "recipe": replace(RECIPE, learning_rate=4e-3),
        "context": (0,),
        "book": replace(stories[0], sentences=(retagged, *rest)),
        "encoder": trained,
    }
    fit(**{change: others[change]})
    assert "from other settings" in caplog.text
    assert "resuming" not in caplog.text


@pytest.mark.parametrize("harm", ["cut", "emptied", "overwritten"])
def test_a_damaged_checkpoint_is_not_used(fit, checkpoint, caplog, harm):
    data = checkpoint.read_bytes()
    half = len(data) // 2
    overwritten = (
        data[:half] + bytes(byte ^ 1 for byte in data[half : half + 999]) + data[half + 999 :]
    )
    checkpoint.write_bytes({"cut": data[:half], "emptied": b"", "overwritten": overwritten}[harm])
    fit()
    assert "is damaged, so the job starts again" in caplog.text
    assert "resuming" not in caplog.text
