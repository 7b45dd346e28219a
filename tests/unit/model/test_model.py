import shutil
from dataclasses import replace
from random import Random

import pytest
import torch
import transformers
from builders import CLS, LABELS, SEP, document, load_tagger, pieces, scored
from seqeval.metrics import f1_score, precision_score, recall_score
from tokenizers import ByteLevelBPETokenizer
from tokenizers.processors import RobertaProcessing

from context_ner.errors import UserError
from context_ner.model.encoder import Encoder
from context_ner.model.inference import classify
from context_ner.model.loading import fetch_encoder
from context_ner.model.recipe import Recipe
from context_ner.model.training import make_batches, train
from context_ner.prediction.inputs import ID, LABEL, Frame, build_inputs
from context_ner.prediction.tagger import predict_with_heuristic
from context_ner.retrieval.rankings import context_at, retrieve

RECIPE = Recipe(epochs=1, batch_size=8, learning_rate=5e-3, schedule="linear", shuffle=True)
SIZE = {"hidden_size": 32, "intermediate_size": 64, "num_attention_heads": 2}


def fit(encoder, books, seed=0, **changes):
    contexts = {book.name: [()] * len(book.sentences) for book in books}
    return train(encoder, books, contexts, replace(RECIPE, **changes), seed)


def tag(model, books, heuristic="none", k=0):
    return predict_with_heuristic(load_tagger(model, books), retrieve(books, heuristic, 0, 0), k)


@pytest.fixture(params=["Roberta", "ModernBert"])
def byte_level(request, stories, tmp_path):
    bpe = ByteLevelBPETokenizer()
    texts = [" ".join(s.tokens) for story in stories for s in story.sentences]
    bpe.train_from_iterator(texts, 600, special_tokens=["<s>", "<pad>", "</s>"])
    bpe.post_processor = RobertaProcessing(("</s>", 2), ("<s>", 0), add_prefix_space=False)
    bpe.save(str(tmp_path / "bpe.json"))
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_file=str(tmp_path / "bpe.json"), pad_token="<pad>", sep_token="</s>"
    )
    tokenizer.save_pretrained(tmp_path / "model")
    ids = {f"{name}_token_id": n for name, n in {"bos": 0, "cls": 0, "eos": 2, "sep": 2}.items()}
    config = getattr(transformers, f"{request.param}Config")(
        vocab_size=600,
        num_hidden_layers=2,
        max_position_embeddings=66,
        pad_token_id=1,
        **SIZE,
        **ids,
    )
    transformers.AutoModelForMaskedLM.from_config(config).save_pretrained(tmp_path / "model")
    return tmp_path / "model"


def test_a_model_learns_and_is_scored_as_seqeval_scores_it(trained, stories):
    predictions = tag(trained, stories)
    [row] = scored(predictions, stories)[0].itertuples()
    gold = [list(s.tags) for story in stories for s in story.sentences]
    guessed = [list(prediction.tags) for prediction in predictions]
    expected = [100 * metric(gold, guessed) for metric in (precision_score, recall_score, f1_score)]
    assert [row.precision, row.recall, row.f1] == pytest.approx(expected)
    assert 50 < row.f1 < 100


def test_the_same_seed_gives_the_same_weights(tiny_bert, stories):
    first, again, other = (fit(tiny_bert, stories[:2], seed)[0].model for seed in (1, 1, 2))
    assert all(map(torch.equal, first.parameters(), again.parameters()))
    assert not torch.equal(first.classifier.weight, other.classifier.weight)


def test_predictions_do_not_depend_on_gold_tags(trained, stories):
    story = stories[0]
    blanked = tuple(replace(s, tags=("O",) * len(s.tags)) for s in story.sentences)
    blind = replace(story, sentences=blanked)
    assert tag(trained, [story], "bm25", 2) == tag(trained, [blind], "bm25", 2)


def test_skimming_changes_only_sentences_with_nothing_like_a_name(trained):
    book = document("Orla left Vell", "the rain fell", "ask Orla")
    rankings = retrieve([book], "before", 0, 0)
    whole, skimmed = (
        predict_with_heuristic(load_tagger(trained, [book], skim), rankings, 1)
        for skim in (False, True)
    )
    assert skimmed[1] == replace(whole[1], tags=("O",) * 3, probabilities=({},) * 3)
    assert [p.tags for p in skimmed[::2]] == [p.tags for p in whole[::2]]
    assert any(whole[1].probabilities)


def test_batching_and_padding_change_no_tag(trained, stories):
    encoder = Encoder(trained)
    book = [encoder.split_into_pieces(s.tokens) for s in stories[0].sentences]
    inputs = [build_inputs(book, n, tuple(range(n))[-3:], encoder.frame)[0] for n in range(20)]
    alone = [encoder.model(torch.tensor(i.rows[None, :, ID])).logits[0, i.read_at] for i in inputs]
    assert classify(encoder, inputs).argmax(-1).tolist() == torch.cat(alone).argmax(-1).tolist()


def test_every_word_gets_a_tag(trained):
    book = document("Hi \u200b \u00ad Orla", "word " * 700, "Tam")
    predictions = tag(trained, [book], "before", 1)
    assert [len(prediction.tags) for prediction in predictions] == [4, 700, 1]
    assert [prediction.truncated for prediction in predictions] == [False, True, True]


def test_a_special_token_in_a_novel_is_text(trained):
    encoder = Encoder(trained)
    assert encoder.frame.sep_id not in encoder.split_into_pieces(["[SEP]"]).rows[:, ID]


def test_every_piece_carries_its_words_tag(tiny_bert):
    rows = Encoder(tiny_bert, LABELS).split_into_pieces(["Tam", "the"], ["B-PER", "O"]).rows
    assert [LABELS[label] for label in rows[:, LABEL]] == ["B-PER", "B-PER", "B-PER", "O"]


def test_byte_level_encoders_get_the_pieces_of_running_text(byte_level, tmp_path):
    words = ["Orla", "had", "not", "thought", "of", "Vell"]
    book = document(" ".join(words) + "/B-LOC", "word " * 100)
    encoder, *_ = fit(byte_level, [book])
    running = encoder.tokenizer(" " + " ".join(words), add_special_tokens=False)["input_ids"]
    assert encoder.split_into_pieces(words).rows[:, ID].tolist() == running
    encoder.save(tmp_path / "trained")
    assert [len(p.tags) for p in tag(tmp_path / "trained", [book], "after", 1)] == [6, 100]


def test_only_an_uncased_encoder_is_told_of_capitals(tiny_bert, tmp_path):
    uncased = shutil.copytree(tiny_bert, tmp_path / "uncased")
    vocab = transformers.AutoTokenizer.from_pretrained(tiny_bert).get_vocab()
    transformers.BertTokenizer(vocab=vocab, do_lower_case=True).save_pretrained(uncased)

    def token_types(folder):
        encoder = Encoder(folder, LABELS)
        inputs = build_inputs([encoder.split_into_pieces(["The", "the"])], 0, (), encoder.frame)
        return encoder.collate(inputs).token_types

    assert token_types(uncased).tolist() == [[0, 1, 0, 0]]
    assert token_types(tiny_bert) is None


def test_a_ner_checkpoint_is_retrained_for_the_types_of_the_training_fold(trained, tmp_path):
    encoder, *_ = fit(trained, [document("Orla/B-HERO sang")])
    encoder.save(tmp_path)
    assert encoder.labels == ["O", "B-HERO", "I-HERO"]
    unseen = [document("Vell/B-LOC slept")]
    assert scored(tag(tmp_path, unseen), unseen)[0]["recall"].item() == 0


def test_unshuffled_batches_run_from_short_to_long():
    frame = Frame(CLS, SEP, 512)
    inputs = [build_inputs([pieces([1] * n)], 0, (), frame)[0] for n in (5, 1, 4, 2, 3)]
    batches = make_batches(inputs, replace(RECIPE, batch_size=2, shuffle=False), Random(0))
    assert [[len(item.rows) - 2 for item in batch] for batch in batches] == [[1, 2], [3, 4], [5]]


def test_the_published_order_goes_by_the_words_of_the_sentence_alone():
    book = [pieces([1] * 9), pieces([1], [1], [1]), pieces([1], [1]), pieces([1] * 4)]
    contexts = [(), (), (0,), ()]
    inputs = [build_inputs(book, n, contexts[n], Frame(CLS, SEP, 512))[0] for n in range(4)]
    recipe = replace(RECIPE, batch_size=4, shuffle=False, sort_by="sentence")
    [batch] = make_batches(inputs, recipe, Random(0))
    assert [len(item.rows) - 2 for item in batch] == [9, 4, 12, 3]


def test_a_diverging_loss_stops_training(tiny_bert, stories):
    with pytest.raises(UserError, match=r"Lower training\.learning_rate"):
        fit(tiny_bert, stories, learning_rate=1e30)


def test_a_folder_without_a_model_is_a_clear_error(tmp_path):
    with pytest.raises(UserError, match=r"holds no config\.json"):
        fetch_encoder(str(tmp_path), tmp_path / "copy")
    with pytest.raises(UserError, match="there is no such folder"):
        fetch_encoder("results/mine/modle", tmp_path / "copy")


def test_a_model_without_its_tokenizer_is_a_clear_error(tiny_bert, tmp_path):
    bare = shutil.copytree(tiny_bert, tmp_path / "bare", ignore=shutil.ignore_patterns("tok*"))
    with pytest.raises(UserError, match="tokenizer"):
        fetch_encoder(str(bare), tmp_path / "copy")


def test_a_model_whose_weights_are_cut_short_is_a_clear_error(tiny_bert, tmp_path):
    cut = shutil.copytree(tiny_bert, tmp_path / "cut")
    (cut / "model.safetensors").write_bytes((cut / "model.safetensors").read_bytes()[:9999])
    with pytest.raises(UserError, match=r"(?s)Could not load the encoder.*damaged"):
        fetch_encoder(str(cut), tmp_path / "copy")


def test_thinning_skips_only_sentences_with_nothing_like_a_name(tiny_bert):
    names = ["Orla/B-PER sang", "on Monday"] * 4
    book = document(*names, *["The rain fell", "I hate the rain"] * 100)
    whole, thin, thinnest = (
        len(fit(tiny_bert, [book], batch_size=4, nameless_share=share)[1])
        for share in (1, 0.2, 1e-9)
    )
    assert (whole, thinnest) == (52, 2)
    assert 8 < thin < 16


def test_a_model_is_read_as_it_was_last_trained(tiny_bert, stories, tmp_path):
    fit(tiny_bert, stories[:1], packed=True)[0].save(tmp_path / "packed")
    fit(tmp_path / "packed", stories[:1])[0].save(tmp_path / "again")
    assert [Encoder(tmp_path / n).frame.is_packed for n in ("packed", "again")] == [True, False]


def test_a_packed_model_learns_each_passage_from_one_input(tiny_bert, stories, tmp_path):
    [book] = books = stories[:1]
    contexts = [context_at(r, 32) for r in retrieve(books, "passage", 0, 0)[book.name]]
    passages = {frozenset((number, *context)) for number, context in enumerate(contexts)}
    recipe = replace(RECIPE, epochs=80, batch_size=1, learning_rate=1e-2, packed=True)
    model, losses, _ = train(tiny_bert, books, {book.name: contexts}, recipe, seed=0)
    model.save(tmp_path)
    assert len(losses) == 80 * len(passages)
    assert scored(tag(tmp_path, books, "passage", 32), books)[0]["f1"].item() > 90
