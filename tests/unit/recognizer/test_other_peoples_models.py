"""Models as others publish them are read as they were trained, or refused with the cause."""

import json
import shutil
from itertools import chain

import pytest
import sentencepiece
import torch
import transformers
from builders import document
from public_models import train_public_model
from safetensors.torch import load_file, save_file
from tokenizers import ByteLevelBPETokenizer
from tokenizers.processors import TemplateProcessing

from context_ner import Method, Recognizer, UserError
from context_ner.model.recipe import Recipe
from context_ner.model.training import train
from context_ner.prediction.schemes import Scheme
from context_ner.recognizer.second_opinion import ask_model
from context_ner.tagging import BookTagger

SMALL = {
    "hidden_size": 32,
    "intermediate_size": 64,
    "num_attention_heads": 2,
    "num_hidden_layers": 1,
}
ALONE = Method("none", decoding="valid_path")  # the tiny model was trained on single sentences
LABELS = {"id2label": {0: "O", 1: "B-PER", 2: "B-LOC"}}


@pytest.fixture
def model(public, tmp_path):
    return shutil.copytree(public, tmp_path / "model")


def edit_config(model, edit):
    config = json.loads((model / "config.json").read_text())
    config.pop("label2id")
    (model / "config.json").write_text(json.dumps(config | edit(config)))


def relabel(model, rename):
    edit_config(model, lambda c: {"id2label": {n: rename(n, x) for n, x in c["id2label"].items()}})


def add_weights(model, *names):
    weights = load_file(model / "model.safetensors")
    save_file(weights | {name: torch.ones(2) for name in names}, model / "model.safetensors")


@pytest.mark.parametrize("notation", ["{1}-{0}", "{0}_{1}", "{1}_{0}", "{0}.{1}", "lower case"])
def test_labels_in_any_notation_give_the_same_entities(public, model, texts, notation):
    def rename(_, label):
        if notation == "lower case":
            return label.lower()
        return label if label == "O" else notation.format(*label.split("-"))

    relabel(model, rename)
    usual, other = (Recognizer.from_pretrained(each, ALONE) for each in (public, model))
    assert other.predict(texts) == usual.predict(texts)
    assert "Jonas Quill" in [entity.text for entity in other.predict(texts[0])]


@pytest.mark.parametrize(
    ("labels", "expected"),
    [
        ("O|B-WORK OF ART|I-WORK OF ART", "O|B-WORK_OF_ART|I-WORK_OF_ART"),
        ("O|WORK_OF_ART_B|creative-work-E", "O|B-WORK_OF_ART|E-creative-work"),
        ("O|BEGIN-PER|INSIDE-PER", "O|B-PER|I-PER"),
        ("O|B-TYPE_I|I-TYPE_I", "O|B-TYPE_I|I-TYPE_I"),
        ("[PAD]|O|B-PER|I-PER|X|[CLS]", "O|O|B-PER|I-PER|O|O"),
        ("O|PER|E_MAIL|LOC", "O|I-PER|I-E_MAIL|I-LOC"),
    ],
)
def test_a_label_is_split_as_most_of_its_models_labels_are(labels, expected):
    assert "|".join(Scheme(labels.split("|")).own) == expected


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda m: add_weights(m, "crf.transitions", "lstm.bias"), "crf.transitions, lstm.bias"),
        (lambda m: (m / "adapter_config.json").write_text("{}"), "adapter.*merge_and_unload"),
        (lambda m: (m / "config.json").rename(m / "adapter_config.json"), "merge_and_unload"),
        (lambda m: relabel(m, lambda n, _: f"LABEL_{n}"), "name them in `id2label`"),
        (lambda m: edit_config(m, lambda _: {"is_causal": True}), "has is_causal"),
        (lambda m: (m / "tokenizer_config.json").unlink(), "would be lower-cased"),
        (lambda m: edit_config(m, lambda _: LABELS), "has 3 labels .* another number"),
        (lambda m: edit_config(m, lambda _: {"id2label": {1: "O"}}), "each number from 0 on"),
    ],
)
def test_a_model_that_would_be_misread_is_refused(model, change, message):
    change(model)
    with pytest.raises(UserError, match=message):
        Recognizer.from_pretrained(model)


def test_a_pooler_or_a_pretraining_head_is_no_cause(public, model, texts):
    add_weights(model, "bert.pooler.dense.bias", "cls.predictions.bias", "loss_fct.weight")
    usual, other = (Recognizer.from_pretrained(each).predict(texts[0]) for each in (public, model))
    assert other == usual != []


def test_xlnet_is_refused(tmp_path):
    vocabulary = [(piece, -1.0) for piece in ("<unk>", "<sep>", "<cls>", "<pad>", "▁", "a")]
    tokenizer = transformers.XLNetTokenizer(vocab=vocabulary)
    tokenizer.save_pretrained(tmp_path)
    config = transformers.XLNetConfig(
        vocab_size=20, d_model=16, n_layer=1, n_head=2, d_head=8, **LABELS
    )
    transformers.XLNetForTokenClassification(config).save_pretrained(tmp_path)
    with pytest.raises(UserError, match="is not a BERT-style encoder"):
        Recognizer.from_pretrained(tmp_path)


def test_modernbert_gets_the_pieces_of_stock_transformers(texts, stories, tmp_path):
    bpe = ByteLevelBPETokenizer()
    bpe.train_from_iterator(texts, 600, special_tokens=["[PAD]", "[CLS]", "[SEP]"])
    bpe.post_processor = TemplateProcessing("[CLS] $A [SEP]", None, [("[CLS]", 1), ("[SEP]", 2)])
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=bpe, pad_token="[PAD]")
    tokenizer.save_pretrained(tmp_path)
    ids = dict.fromkeys([f"{name}_token_id" for name in ("pad", "bos", "eos", "cls", "sep")], 0)
    config = transformers.ModernBertConfig(vocab_size=600, **SMALL, **ids, **LABELS)
    transformers.ModernBertForTokenClassification(config).save_pretrained(tmp_path)
    words = list(stories[0].sentences[0].tokens)
    stock = tokenizer(words, is_split_into_words=True, add_special_tokens=False)["input_ids"]
    ours = Recognizer.from_pretrained(tmp_path).encoder.split_into_pieces(words)
    assert ours.rows[:, 0].tolist() == stock


def test_in_a_script_without_spaces_the_names_are_those_that_pipeline_finds(tmp_path):
    names = {"王小明": 1, "北京": 2, "กรุงเทพ": 2}
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(["去了。他 ไป Orla"] * 9),
        model_prefix=str(tmp_path / "sentencepiece.bpe"),
        user_defined_symbols=list(names),
        model_type="char",
        minloglevel=2,
    )
    tokenizer = transformers.XLMRobertaTokenizer.from_pretrained(tmp_path)
    config = transformers.XLMRobertaConfig(vocab_size=len(tokenizer), **SMALL, **LABELS)
    torch.manual_seed(0)
    model = transformers.XLMRobertaForTokenClassification(config).requires_grad_(False)
    model.classifier.bias[0] = 4
    for name, label in names.items():
        model.get_input_embeddings().weight[tokenizer.convert_tokens_to_ids(name), label] = 9
        model.classifier.weight[label, label] = 1
    model.save_pretrained(folder := tmp_path / "model")
    tokenizer.save_pretrained(folder)

    text = "王小明去了北京。他去了北京。 Orla ไปกรุงเทพ"
    stock = transformers.pipeline("ner", str(folder), aggregation_strategy="simple")(text)
    expected = [(each["start"], each["end"], each["entity_group"]) for each in stock]
    assert [text[start:end] for start, end, _ in expected] == ["王小明", "北京", "北京", "กรุงเทพ"]
    entities = Recognizer.from_pretrained(folder).predict(text)
    for found in entities, BookTagger(folder).tag_text(text).mentions:
        assert [(each.start, each.end, each.type) for each in found] == expected


@pytest.mark.parametrize("kind", ["Disease", "PER"])
def test_tag_does_not_sample_for_a_model_whose_names_may_lack_capitals(tiny_bert, tmp_path, kind):
    rare = f"the fever/B-{kind} came back ."
    book = document(*[rare, "the rain came back ."] * 4)
    tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_bert)
    model = train_public_model(tmp_path, tokenizer, "bert", "IOB2", [book])
    text = "\n\n".join(["the rain came back."] * 300 + ["the fever came back."])
    assert [mention.text for mention in BookTagger(model).tag_text(text).mentions] == ["fever"]


@pytest.mark.parametrize(("name", "samples"), [("Orla", True), ("fever", False)])
def test_tag_samples_for_our_model_only_if_its_training_names_had_capitals(
    tiny_bert, tmp_path, caplog, name, samples
):
    book = document(*[f"the {name}/B-PER came back ."] * 8)
    recipe = Recipe(20, 8, 5e-3, "linear", True)
    train(tiny_bert, [book], {book.name: [()] * 8}, recipe, 0)[0].save(tmp_path)
    caplog.set_level("INFO", "context_ner")
    assert len(BookTagger(tmp_path).tag_text(f"the {name} came back.").mentions) == 1
    assert ("the model read" in caplog.text) == samples


def test_our_uncased_model_gives_correction_what_it_gives_a_study(tiny_bert, stories, tmp_path):
    uncased = shutil.copytree(tiny_bert, tmp_path / "uncased")
    transformers.BertTokenizer.from_pretrained(uncased, do_lower_case=True).save_pretrained(uncased)
    contexts = {story.name: [()] * len(story.sentences) for story in stories}
    encoder, *_ = train(uncased, stories, contexts, Recipe(6, 8, 5e-3, "linear", True), 0)
    assert encoder.marks_capitals
    encoder.save(model := tmp_path / "model")
    opinions = ask_model(model, stories[:1], tmp_path / "kept")[stories[0].name]
    ner = Recognizer.from_pretrained(model, Method(decoding="plain"), bfloat16=False)
    tags = chain(*ner.predict_tokens(s.tokens for s in stories[0].sentences))
    sure = {n: tag for n, word in opinions.items() for tag, chance in word.items() if chance > 0.5}
    assert sure.items() <= dict(enumerate(tags)).items()
    assert len(sure) > 5
