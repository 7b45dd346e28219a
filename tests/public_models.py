"""Tiny NER models as other people train them, and their tags by stock transformers."""

import sentencepiece
import torch
import transformers

from context_ner.corpus.tags import find_entities, in_iob2


def in_scheme(tags, scheme):
    written = list(in_iob2(tags))
    for entity in find_entities(tags):
        if scheme == "IO":
            written[entity.start] = f"I-{entity.type}"
        elif scheme == "BIOES":
            written[entity.end - 1] = f"{'E' if len(entity.indices) > 1 else 'S'}-{entity.type}"
    return written


def sentencepiece_tokenizer(stories, folder):
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=(" ".join(s.tokens) for story in stories for s in story.sentences),
        model_prefix=str(folder / "sentencepiece.bpe"),
        vocab_size=400,
        minloglevel=2,
    )
    return transformers.XLMRobertaTokenizer.from_pretrained(folder)


def first_pieces(encoded, row):
    words = encoded.word_ids(row)
    return [words.index(word) for word in sorted(set(words) - {None})]


def train_public_model(folder, tokenizer, kind, scheme, stories):
    """A word's tag is on its first piece, and the others have no loss."""
    sentences = [sentence for story in stories for sentence in story.sentences]
    tags = [in_scheme(sentence.tags, scheme) for sentence in sentences]
    labels = sorted({tag for each in tags for tag in each})
    config = transformers.AutoConfig.for_model(
        kind,
        vocab_size=len(tokenizer),
        id2label=dict(enumerate(labels)),
        pad_token_id=tokenizer.pad_token_id,
        **{"hidden_size": 32, "intermediate_size": 64, "hidden_dim": 64},
        **{"num_attention_heads": 2, "num_hidden_layers": 1},
    )
    torch.manual_seed(0)
    model = transformers.AutoModelForTokenClassification.from_config(config)
    words = [list(sentence.tokens) for sentence in sentences]
    batch = tokenizer(words, is_split_into_words=True, padding=True, return_tensors="pt")
    gold = torch.full_like(batch["input_ids"], -100)
    for row, each in enumerate(tags):
        gold[row, first_pieces(batch, row)] = torch.tensor(list(map(labels.index, each)))
    optimizer = torch.optim.AdamW(model.parameters(), 1e-2)
    for _ in range(70):
        model(batch["input_ids"], batch["attention_mask"], labels=gold).loss.backward()
        optimizer.step()
        optimizer.zero_grad()
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return folder


@torch.inference_mode()
def stock_tags(folder, sentences):
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    model = transformers.AutoModelForTokenClassification.from_pretrained(folder)
    tags = []
    for sentence in sentences:
        encoded = tokenizer(list(sentence.tokens), is_split_into_words=True, return_tensors="pt")
        best = model(encoded["input_ids"]).logits[0, first_pieces(encoded, 0)].argmax(-1)
        tags.append([model.config.id2label[label] for label in best.tolist()])
    return tags
