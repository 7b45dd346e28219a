"""Times a ready model's pass without context, beside transformers' batched `pipeline`."""

import argparse
import os
import time
from pathlib import Path

import torch
from transformers import pipeline

from context_ner.corpus.reading import read_corpus
from context_ner.corpus.sentences import with_sentence_breaks
from context_ner.model.inference import tagger_for
from context_ner.model.loading import load_encoder

BATCH_SIZES = (8, 32)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--model", default="dslim/bert-base-NER")
    parser.add_argument("--cores", type=int, default=2)
    arguments = parser.parse_args()
    os.environ.update(CUDA_VISIBLE_DEVICES="", CONTEXT_NER_JOB_CORES=str(arguments.cores))
    books = list(map(with_sentence_breaks, read_corpus(arguments.corpus)))
    texts = [" ".join(sentence.tokens) for book in books for sentence in book.sentences]
    print(f"{len(texts)} sentences, in float32 on {arguments.cores} cores, without loading")

    torch.set_num_threads(1)  # as in a job, whose cores each take a batch
    encoder, started = load_encoder(arguments.model, "--model"), time.perf_counter()
    tagger_for(encoder, books).predict_alone()
    print(f"ours: {(ours := time.perf_counter() - started):.1f} s", flush=True)

    torch.set_num_threads(arguments.cores)
    stock = pipeline("token-classification", arguments.model, device="cpu", dtype=torch.float32)
    ways = [(f"batches of {size}", texts, size) for size in BATCH_SIZES]
    ways.append(
        (f"sorted by length, batches of {BATCH_SIZES[-1]}", sorted(texts, key=len), BATCH_SIZES[-1])
    )
    for name, inputs, size in ways:
        started = time.perf_counter()
        stock(inputs, batch_size=size)
        seconds = time.perf_counter() - started
        print(
            f"pipeline, {name}: {seconds:.1f} s; ours takes {ours / seconds:.2f} of it", flush=True
        )


if __name__ == "__main__":
    main()
