"""Trains on NCBI Disease with our defaults, and with transformers' usual fine-tuning."""

import argparse
import logging
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd
import torch
import transformers
from seqeval.metrics import f1_score

from context_ner.corpus.documents import DOCUMENTS, Sentence
from context_ner.corpus.folds import FOLDS
from context_ner.progress import Progress
from studies import run_study

SUBTYPES = ["SpecificDisease", "Modifier", "DiseaseClass", "CompositeMention"]
# The usual settings, with the defaults of transformers' Trainer for the rest.
EPOCHS, LEARNING_RATE, BATCH_SIZE, MAX_GRADIENT_NORM = 3, 5e-5, 8, 1.0
NO_LABEL = -100


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--encoder", default="google-bert/bert-base-cased")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument(
        "--on-dev", action="store_true", help="score on the development set, to try a recipe"
    )
    arguments = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("context_ner").setLevel(logging.INFO)
    split = {"dev_corpus": "public:ncbi_dev", "test_corpus": "public:ncbi_test"}
    if arguments.on_dev:
        split = {"test_corpus": "public:ncbi_dev"}
    with tempfile.TemporaryDirectory() as name:
        results = Path(name, "results/bench")
        seconds = run_study(
            Path(name),
            ["all"],
            corpus="public:ncbi_train",
            **split,
            encoder=arguments.encoder,
            seed=arguments.seed,
            correction={"types": dict.fromkeys(SUBTYPES, "Disease")},
        )
        f1 = pd.read_csv(results / "by_type.csv")["f1"][0]
        print(f"context-ner, the whole run: F1 {f1:.2f} in {seconds:.0f} s", flush=True)
        fold_of = FOLDS.read(results / "split/folds.json")
        books = DOCUMENTS.read(results / "split/documents.json")
        training = [s for book in books if fold_of[book.name] > 0 for s in book.sentences]
        test = [s for book in books if fold_of[book.name] == 0 for s in book.sentences]
        started = time.perf_counter()
        f1 = usual_fine_tuning(arguments.encoder, training, test, arguments.seed)
        print(f"transformers: F1 {f1:.2f} in {time.perf_counter() - started:.0f} s")


def usual_fine_tuning(
    encoder: str, training: Sequence[Sentence], test: Sequence[Sentence], seed: int
) -> float:
    """Return the test F1 of a model that reads single sentences, with labels on first pieces."""
    transformers.set_seed(seed)
    labels = sorted({tag for sentence in training for tag in sentence.tags})
    tokenizer: Any = transformers.AutoTokenizer.from_pretrained(encoder, add_prefix_space=True)
    model: Any = transformers.AutoModelForTokenClassification.from_pretrained(
        encoder, num_labels=len(labels), ignore_mismatched_sizes=True, dtype=torch.float32
    ).to("cuda" if torch.cuda.is_available() else "cpu")

    def batches(sentences: Sequence[Sentence], shuffle: bool) -> Any:
        examples: Any = [_encode(tokenizer, sentence, labels) for sentence in sentences]
        collate = transformers.DataCollatorForTokenClassification(tokenizer)
        return torch.utils.data.DataLoader(examples, BATCH_SIZE, shuffle, collate_fn=collate)

    loader = batches(training, shuffle=True)
    optimizer = torch.optim.AdamW(model.parameters(), LEARNING_RATE, weight_decay=0, fused=True)
    schedule = transformers.get_linear_schedule_with_warmup(optimizer, 0, EPOCHS * len(loader))
    progress = Progress("transformers", EPOCHS * len(loader))
    model.train()
    for _ in range(EPOCHS):
        for batch in loader:
            model(**batch.to(model.device)).loss.backward()
            torch.nn.utils.clip_grad_norm_(model.parameters(), MAX_GRADIENT_NORM)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
            progress.advance()
    predicted = []
    with torch.inference_mode():
        for batch in batches(test, shuffle=False):
            best = model.eval()(**batch.to(model.device)).logits.argmax(-1)
            for row, gold in zip(best, batch["labels"], strict=True):
                predicted.append([labels[label] for label in row[gold != NO_LABEL].tolist()])
    return float(100 * f1_score([list(sentence.tags) for sentence in test], predicted))


def _encode(tokenizer: Any, sentence: Sentence, labels: list[str]) -> dict[str, list[int]]:
    encoded = tokenizer(list(sentence.tokens), is_split_into_words=True, truncation=True)
    words = encoded.word_ids()
    first_pieces = [
        NO_LABEL if word in (None, before) else labels.index(sentence.tags[word])
        for before, word in zip([None, *words], words, strict=False)
    ]
    return {**encoded, "labels": first_pieces}


if __name__ == "__main__":
    main()
