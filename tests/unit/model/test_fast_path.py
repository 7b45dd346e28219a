"""The product's forward pass and training loop, against stock transformers and torch."""

import copy
import itertools
from random import Random

import numpy as np
import pytest
import torch
import transformers
from builders import LABELS

from context_ner.errors import UserError
from context_ner.model import device, inference
from context_ner.model.encoder import Encoder
from context_ner.model.fast import forward, linear
from context_ner.model.fast.forward import compute_logits, draw_kept
from context_ner.model.inference import word_logits
from context_ner.model.recipe import Recipe
from context_ner.model.training_loop import backpropagate, fit, learning_rate_at
from context_ner.prediction.inputs import build_inputs

SIZE = {"hidden_size": 32, "num_attention_heads": 2, "num_hidden_layers": 2}


def make_encoder(tiny_bert, kind="bert", dropout=0.0):
    encoder = Encoder(tiny_bert, LABELS)
    config = transformers.AutoConfig.for_model(
        kind,
        vocab_size=len(encoder.tokenizer),
        num_labels=len(LABELS),
        pad_token_id=0,
        initializer_range=0.2,  # so that attention is far from uniform
        intermediate_size=64,
        **SIZE,
    )
    torch.manual_seed(0)
    encoder.model = transformers.AutoModelForTokenClassification.from_config(config).eval()
    for module in encoder.model.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = dropout
    encoder.marks_capitals = kind == "bert"
    return encoder


@pytest.fixture
def inputs(tiny_bert, stories):
    encoder, rng = Encoder(tiny_bert, LABELS), Random(0)
    book = [encoder.split_into_pieces(s.tokens, s.tags) for s in stories[0].sentences]
    contexts = [tuple(sorted(rng.sample(range(len(book)), rng.randint(0, 6)))) for _ in range(24)]
    return [build_inputs(book, n, context, encoder.frame)[0] for n, context in enumerate(contexts)]


def run_stock(encoder, model, inputs):
    batch = encoder.collate(inputs)
    types = {} if batch.token_types is None else {"token_type_ids": batch.token_types}
    return model(batch.ids, attention_mask=batch.is_real.long(), labels=batch.labels, **types)


@pytest.mark.parametrize("cpu", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize("kind", [*sorted(forward.BERT_FAMILY), "distilbert"])
def test_the_logits_are_those_of_stock_transformers(tiny_bert, inputs, monkeypatch, kind, cpu):
    monkeypatch.setattr(linear, "cpu_product_type", lambda: cpu)
    encoder = make_encoder(tiny_bert, kind)
    stock = [run_stock(encoder, encoder.model, [item]).logits[0, item.read_at] for item in inputs]
    np.testing.assert_allclose(word_logits(encoder, inputs), torch.cat(stock).detach(), atol=1e-4)


# A dropout this small drops nothing, but takes the path that draws masks.
@pytest.mark.parametrize(
    ("kind", "dropout"), [("bert", 0), ("bert", 1e-9), ("roberta", 1e-9), ("distilbert", 0)]
)
def test_training_ends_where_a_stock_loop_does(tiny_bert, inputs, monkeypatch, kind, dropout):
    monkeypatch.setattr(linear, "cpu_product_type", lambda: torch.float32)
    encoder = make_encoder(tiny_bert, kind, dropout)
    stock = copy.deepcopy(encoder.model)
    untrained = stock.get_input_embeddings().weight.detach().clone()
    batches = [inputs[:12], inputs[12:22], inputs[22:]] * 2
    assert sum(len(item.rows) for item in batches[0]) > device.pieces_per_pass(stock)
    recipe = Recipe(2, 12, 1e-2, "linear", shuffle=False)
    optimizer, expected = torch.optim.AdamW(stock.parameters()), []
    for step, batch in enumerate(batches):
        optimizer.param_groups[0]["lr"] = learning_rate_at(step, len(batches), recipe)
        loss = run_stock(encoder, stock, batch).loss
        loss.backward()
        optimizer.step()
        optimizer.zero_grad()
        expected.append(loss.item())
    assert fit(encoder, batches, recipe, seed=0) == pytest.approx(expected, rel=1e-3)
    ours, theirs = (model.get_input_embeddings().weight for model in (encoder.model, stock))
    assert (ours - theirs).norm() < 0.002 * (theirs - untrained).norm()
    unused = encoder.tokenizer.convert_tokens_to_ids("##~")
    torch.testing.assert_close(ours[unused], theirs[unused], atol=0, rtol=1e-6)


def test_bfloat16_products_give_nearly_the_stock_gradients(tiny_bert, inputs, monkeypatch):
    monkeypatch.setattr(linear, "cpu_product_type", lambda: torch.bfloat16)
    encoder = make_encoder(tiny_bert)
    optimizer = torch.optim.SGD(encoder.model.train().parameters(), lr=0.1)
    # The first batch takes several passes. The second must see the new weights, and no old sums.
    for batch in inputs[:12], inputs[22:]:
        stock = copy.deepcopy(encoder.model)
        run_stock(encoder, stock, batch).loss.backward()
        backpropagate(encoder, batch, seed=0)
        for (name, ours), theirs in zip(
            encoder.model.named_parameters(), stock.parameters(), strict=True
        ):
            if not name.endswith("key.bias"):  # softmax cancels it, so its gradient is noise
                assert 1e-5 < (ours.grad - theirs.grad).norm() / theirs.grad.norm() < 0.05, name
        optimizer.step()
        optimizer.zero_grad()


@pytest.fixture
def one_thread():
    """As in a job."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    yield
    torch.set_num_threads(threads)


@pytest.mark.usefixtures("one_thread")
@pytest.mark.parametrize("cpu", [torch.float32, torch.bfloat16])
@pytest.mark.parametrize("kind", ["bert", "distilbert"])
def test_the_number_of_cores_changes_no_weight_and_no_logit(
    tiny_bert, inputs, monkeypatch, kind, cpu
):
    monkeypatch.setattr(linear, "cpu_product_type", lambda: cpu)

    def trained_on(cores):
        encoder, in_turn = make_encoder(tiny_bert, kind, dropout=0.1), itertools.cycle(cores)
        encoder.cores = lambda: next(in_turn)
        fit(encoder, [inputs[:20], inputs[20:]] * 2, Recipe(2, 20, 1e-2, "linear", False), seed=0)
        return [*encoder.model.parameters(), torch.from_numpy(word_logits(encoder, inputs))]

    assert all(map(torch.equal, trained_on([1]), trained_on([3, 2, 8])))


def test_the_linear_schedule_rises_for_a_tenth_of_the_steps_and_then_falls():
    rates = [learning_rate_at(step, 20, Recipe(1, 1, 19, "linear", False)) for step in range(20)]
    assert rates == pytest.approx([9.5, *range(19, 0, -1)])


def test_a_hook_or_the_switch_brings_the_stock_pass(tiny_bert, inputs, monkeypatch):
    encoder, calls = make_encoder(tiny_bert), []
    hook = encoder.model.base_model.encoder.register_forward_hook(lambda *_: calls.append(1))
    word_logits(encoder, inputs[:1])
    assert calls == [1]
    hook.remove()
    monkeypatch.setenv(forward.STOCK_PASS_VARIABLE, "1")
    assert not forward.has_lean_pass(encoder.model)


def test_frozen_layers_stay_as_they_are(tiny_bert, inputs):
    encoder = make_encoder(tiny_bert)
    encoder.model.base_model.embeddings.requires_grad_(False)
    frozen, free = encoder.model.base_model.encoder.layer
    frozen.requires_grad_(False)
    backpropagate(encoder, inputs, seed=0)
    assert all(weights.grad is None for weights in frozen.parameters())
    assert all(weights.grad.any() for weights in free.output.parameters())


def test_dropout_masks_drop_their_share_and_follow_the_seed():
    generator = np.random.SFC64(0)
    first, second = (draw_kept(torch.Size([301, 333]), 0.1, generator) for _ in range(2))
    assert first.mean().item() == pytest.approx(0.9, abs=0.004)
    assert (first * second).mean().item() == pytest.approx(0.81, abs=0.005)
    assert torch.equal(draw_kept(first.shape, 0.1, np.random.SFC64(0)), first)


def test_dropout_has_the_mean_and_the_spread_of_stock_dropout(tiny_bert, inputs):
    encoder, copies = make_encoder(tiny_bert, dropout=0.3), [inputs[1]] * 400
    with torch.no_grad():
        ours = compute_logits(encoder.model.train(), encoder.collate(copies))
        stock = run_stock(encoder, encoder.model, copies).logits
    assert ours.std(0).mean().item() == pytest.approx(stock.std(0).mean().item(), rel=0.02)
    assert (ours.mean(0) - stock.mean(0)).abs().mean() < 0.08 * stock.std(0).mean()


def test_a_step_reads_nothing_back_from_the_device(tiny_bert, inputs):
    """Tensors on the meta device have no values, so any read fails."""
    encoder = make_encoder(tiny_bert, dropout=0.1)
    encoder.model.train().to("meta")
    assert backpropagate(encoder, inputs, seed=0).is_meta
    assert encoder.model.classifier.weight.grad.is_meta


@pytest.mark.parametrize("kind", ["bert", "distilbert"])
def test_bfloat16_trains_and_gives_nearly_the_same_logits(tiny_bert, inputs, monkeypatch, kind):
    encoder = make_encoder(tiny_bert, kind)
    exact = word_logits(encoder, inputs)
    monkeypatch.setattr(forward, "uses_bfloat16", lambda _: True)
    rounded = word_logits(encoder, inputs)
    assert np.mean(torch.tensor(rounded).bfloat16().float().numpy() == rounded) < 0.1
    assert 0 < np.abs(rounded - exact).mean() < 0.05 * exact.std()
    losses = fit(encoder, [inputs[:4]] * 8, Recipe(8, 4, 1e-2, "constant", False), seed=0)
    assert losses[-1] < losses[0] / 2


def test_padding_changes_no_score_of_an_encoder_that_would_see_it(tiny_bert, inputs):
    encoder = make_encoder(tiny_bert, "convbert")
    alone = np.concatenate([word_logits(encoder, [item]) for item in inputs])
    np.testing.assert_allclose(word_logits(encoder, inputs), alone, atol=1e-4)


def test_running_out_of_memory_shrinks_the_batch(tiny_bert, inputs, monkeypatch):
    encoder, room = make_encoder(tiny_bert), max(len(item.rows) for item in inputs)
    expected = word_logits(encoder, inputs)

    def on_a_small_card(model, batch, only_at):
        if batch.ids.numel() > room:
            raise torch.OutOfMemoryError
        return compute_logits(model, batch, only_at)

    monkeypatch.setattr(inference, "compute_logits", on_a_small_card)
    monkeypatch.setattr(inference, "pieces_per_pass", lambda _: 32768)
    np.testing.assert_allclose(word_logits(encoder, inputs), expected, atol=1e-4)
    room -= 1
    with pytest.raises(torch.OutOfMemoryError):
        word_logits(encoder, inputs)


def test_scores_that_are_no_numbers_give_no_tags(tiny_bert, inputs):
    encoder = make_encoder(tiny_bert)
    encoder.model.classifier.bias.data[0] = torch.nan
    with pytest.raises(UserError, match="overflow"):
        word_logits(encoder, inputs)
