"""No input goes past the positions that an encoder's weights show to be trained."""

from dataclasses import asdict
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import torch
import transformers
from builders import document, load_tagger

from context_ner.corpus.tags import find_entities
from context_ner.model.encoder import Encoder
from context_ner.model.positions import first_untrained_row
from context_ner.model.recipe import Recipe
from context_ner.model.training import train
from context_ner.prediction.schemes import TYPES
from context_ner.prediction.tagger import predict_with_heuristic
from context_ner.retrieval.rankings import retrieve
from context_ner.steps.prediction import PredictionStep
from context_ner.steps.training import TrainingStep

VOCABULARY = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "Orla", "rain"]


def table_of(rows, trained, width, seed=0):
    """Trained rows drift slowly, as BERT's do. The others are random."""
    table = np.random.default_rng(seed).normal(size=(rows, width))
    for row in range(1, trained):
        table[row] = 0.8 * table[row - 1] + 0.6 * table[row]
    return table


def name_finder(folder, kind="bert", trained=384, first_row=0):
    """A real model that tags Orla, unless an untrained position drowns the word's embedding."""
    config = transformers.AutoConfig.for_model(
        kind,
        vocab_size=len(VOCABULARY),
        max_position_embeddings=512 + first_row,
        pad_token_id=0,
        id2label={0: "O", 1: "B-PER"},
        **{"hidden_size": 128, "intermediate_size": 8, "hidden_dim": 8},
        **{"num_attention_heads": 2, "num_hidden_layers": 1},
    )
    torch.manual_seed(0)
    model = transformers.AutoModelForTokenClassification.from_config(config).requires_grad_(False)
    positions = torch.tensor(table_of(512 + first_row, trained + first_row, 128))
    positions[trained + first_row :] *= 100
    model.base_model.embeddings.position_embeddings.weight[:] = positions
    model.get_input_embeddings().weight[VOCABULARY.index("Orla"), 0] = 20
    model.classifier.weight[1, 0], model.classifier.bias[0] = 1, 6
    model.save_pretrained(folder)
    vocabulary = {piece: number for number, piece in enumerate(VOCABULARY)}
    transformers.BertTokenizer(vocab=vocabulary, do_lower_case=False).save_pretrained(folder)
    return folder


def names_found(model, book, **options):
    [*_, last] = predict_with_heuristic(
        load_tagger(model, [book], **options), retrieve([book], "before", 0, 0), k=6
    )
    return [entity.start for entity in find_entities(last.tags)]


def test_names_are_found_at_the_end_of_a_sentence_of_450_wordpieces(tmp_path):
    model = name_finder(tmp_path)
    book = document("Orla " + "rain " * 446 + "Orla rain Orla")
    assert names_found(model, book) == [0, 447, 449]
    assert names_found(model, book, max_wordpieces=512) == [0]


def test_context_does_not_push_a_sentence_past_the_trained_positions(tmp_path):
    model, book = name_finder(tmp_path), document(*["rain " * 70] * 6, "rain Orla")
    assert names_found(model, book) == [1]
    assert names_found(model, book, max_wordpieces=512) == []


@pytest.mark.parametrize(("max_wordpieces", "truncated"), [(None, 1), (512, 0)])
def test_training_has_the_same_limit(tmp_path, caplog, max_wordpieces, truncated):
    recipe = Recipe(1, 8, 1e-3, "constant", shuffle=False)
    book = document("rain " * 220, "Orla/B-PER " + "rain " * 220)
    caplog.set_level("INFO", "context_ner")
    contexts = {book.name: [(), (0,)]}
    encoder = name_finder(tmp_path / "encoder")
    trained, *_ = train(encoder, [book], contexts, recipe, 0, max_wordpieces=max_wordpieces)
    trained.save(tmp_path / "trained")
    assert Encoder(tmp_path / "trained").frame.max_length == 384
    assert f"2 inputs, of which {truncated} are truncated" in caplog.text


@pytest.mark.parametrize(("kind", "first_row"), [("bert", 0), ("distilbert", 0), ("roberta", 1)])
@pytest.mark.parametrize("trained", [128, 384, 512])
def test_the_limit_is_read_from_the_weights(tmp_path, kind, first_row, trained):
    assert Encoder(name_finder(tmp_path, kind, trained, first_row)).frame.max_length == trained


@pytest.mark.parametrize("width", [16, 32, 768])
def test_chance_neither_sets_a_limit_nor_hides_one(width):
    for seed in range(100):
        assert first_untrained_row(table_of(512, 0, width, seed)) is None
        assert first_untrained_row(table_of(512, 512, width, seed)) is None
        found = first_untrained_row(table_of(512, 384, width, seed))
        assert found == pytest.approx(384, abs=200 // width)


def test_only_results_that_the_limit_may_change_get_a_new_key(tmp_path):
    study, recipe = Path(__file__).parents[2] / "released/study", Recipe(1, 8, 1, "linear", True)
    files = study / "split/documents.json", study / "split/folds.json"
    rankings = study / "rankings/bm25/run0.json"

    def entries(model, limit):
        training = *files, [rankings], {"bm25": [1]}, [0], asdict(recipe), 0
        return {TrainingStep.from_files(model, *training, max_wordpieces=limit).key}

    partly, wholly = (name_finder(tmp_path / str(n), trained=n) for n in (384, 512))
    assert entries(wholly, None) == entries(wholly, 512)
    assert entries(wholly, None).isdisjoint(entries(wholly, 128))
    assert entries(partly, None).isdisjoint(entries(partly, 512))

    TYPES.write(types := tmp_path / "types.json", {"PER": "PER"})
    ready = partial(
        PredictionStep.from_files, partly, *files, rankings, "bm25", 0, [1], types=types
    )
    assert ready(max_wordpieces=None).key != ready(max_wordpieces=512).key

    # Two trainings whose inputs were all short give the same weights under either limit.
    book = document("Orla/B-PER")
    train(partly, [book], {book.name: [()]}, recipe, 0)[0].save(model := tmp_path / "trained")
    ours = partial(PredictionStep.from_files, model, *files, rankings, "bm25", 0, [1])
    assert ours(max_wordpieces=None).key != ours(max_wordpieces=512).key
