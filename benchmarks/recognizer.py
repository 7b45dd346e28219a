"""Scores and times `Recognizer` on raw text, beside transformers' `pipeline`."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import accumulate
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import torch
from raw_corpora import Mention, RawDocument, as_raw_text, web_text
from transformers import pipeline
from transformers.pipelines import AggregationStrategy

from context_ner import Method, Recognizer
from context_ner.corpus.public import PUBLIC_CORPORA
from context_ner.corpus.sources import fetch_corpus
from context_ner.model.device import cpu_product_type
from context_ner.prediction.decoding import DECODINGS

Result = TypeVar("Result")
Found = list[set[Mention]]  # by document

MODEL = "dslim/bert-base-NER"
AGGREGATIONS = ["simple", "first", "average", "max"]
SHORT_TEXT = "Mr. Hale left Bristol. Hale never came back."
NOVEL_SENTENCES = 1200
SENTENCES_IN_A_BATCH = 32
OVERLAP = 64  # wordpieces; without `stride`, pipeline would drop all but a document's start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--decodings", action="store_true", help="only score each decoding, on the development half"
    )
    os.environ["CUDA_VISIBLE_DEVICES"] = ""
    with TemporaryDirectory() as scratch:
        if parser.parse_args().decodings:
            return compare_decodings(Path(scratch))
        novel = public_corpus(Path(scratch), "moby_dick", NOVEL_SENTENCES)
        mirror = os.environ.get("CONTEXT_NER_MIRROR")
        web = web_text(Path(scratch), mirror)
        # The even documents are the development half, on which the defaults were chosen.
        corpora = {
            "web, in one paragraph": web[1::2],
            "web, in lines": web_text(Path(scratch), mirror, between="\n")[1::2],
            "WikiGold": public_corpus(Path(scratch), "wikigold")[1::2],
        }
        print(f"{torch.get_num_threads()} threads; times leave out the loading of the model")
        for dtype in dict.fromkeys([torch.float32, cpu_product_type()]):
            compare_with_pipeline(corpora | {"Moby Dick": novel}, dtype)
        for copies in (1, 10):
            time_the_command(web * copies, Path(scratch))


def public_corpus(scratch: Path, name: str, sentences: int | None = None) -> list[RawDocument]:
    corpus = "dekker" if name == "dekker" else f"public:{name}"
    fetch_corpus(corpus, "texts", scratch / name, os.environ.get("CONTEXT_NER_MIRROR"))
    documents = PUBLIC_CORPORA[corpus].read(scratch / name)
    openings = (replace(each, sentences=each.sentences[:sentences]) for each in documents)
    return [as_raw_text(each, {"CHR": "PER", "GRP": "O", "MSC": "O"}) for each in openings]


def compare_decodings(scratch: Path) -> None:
    ner = Recognizer.from_pretrained(MODEL)
    corpora = {
        "web": web_text(scratch, os.environ.get("CONTEXT_NER_MIRROR"))[::2],
        "WikiGold": public_corpus(scratch, "wikigold")[::2],
        "filings": public_corpus(scratch, "filings")[::2],
        "first chapters": public_corpus(scratch, "dekker")[::8],
    }
    for name, documents in corpora.items():
        for method in [Method(), *(Method(decoding=decoding) for decoding in DECODINGS)]:
            found = ours(ner.with_method(method), documents)
            print(
                f"{name}, {method.decoding or 'the default'}: F1 {f1(documents, found):.1f}",
                flush=True,
            )


def compare_with_pipeline(corpora: dict[str, list[RawDocument]], dtype: torch.dtype) -> None:
    ner = Recognizer.from_pretrained(MODEL, bfloat16=dtype == torch.bfloat16)
    stock = pipeline(
        "token-classification", MODEL, dtype=dtype, aggregation_strategy="first", stride=OVERLAP
    )
    for name, predict in (("ours", ner.predict), ("pipeline", stock)):
        latency = statistics.median(timed(partial(predict, SHORT_TEXT))[1] for _ in range(30))
        print(f"{dtype}, {name}, one short text: {1000 * latency:.0f} ms")
    for name, documents in corpora.items():
        found, seconds = timed(partial(ours, ner, documents))
        words = sum(len(document.text.split()) for document in documents)
        print(f"{dtype}, {name}: {len(documents)} documents, {words} words")
        print(f"  ours: F1 {f1(documents, found):.1f}, {seconds:.1f} s", flush=True)
        for by_sentence in (False, True):
            scores, theirs = run_pipeline(stock, documents, by_sentence)
            best = max(scores, key=scores.__getitem__)
            print(
                f"  pipeline, {'sentences' if by_sentence else 'documents'}: F1 {scores[best]:.1f} "
                f"({best}), {theirs:.1f} s; ours takes {seconds / theirs:.2f} of that",
                flush=True,
            )


def ours(ner: Recognizer, documents: Sequence[RawDocument]) -> Found:
    found = ner.predict([document.text for document in documents])
    return [{(each.start, each.end, each.type) for each in entities} for entities in found]


def run_pipeline(
    stock: Any, documents: Sequence[RawDocument], by_sentence: bool
) -> tuple[dict[str, float], float]:
    """Return the F1 of each aggregation, and the seconds of one pass."""
    inputs = []
    for number, document in enumerate(documents):
        parts = document.sentences if by_sentence else [document.text]
        offsets = accumulate(map(len, parts), initial=0)
        inputs += [(part, number, offset) for part, offset in zip(parts, offsets, strict=False)]
    inputs.sort(key=lambda each: len(each[0]))

    # The model's outputs are kept, so that the other aggregations need no further pass.
    kept: list[Any] = []
    aggregate = stock.postprocess

    def keep(outputs: Any, **options: Any) -> Any:
        kept.append(outputs)
        return aggregate(outputs, **options)

    stock.postprocess = keep
    batch_size = SENTENCES_IN_A_BATCH if by_sentence else 1
    _, seconds = timed(lambda: stock([text for text, *_ in inputs], batch_size=batch_size))
    stock.postprocess = aggregate
    scores = {}
    for name in AGGREGATIONS:
        found: Found = [set() for _ in documents]
        for outputs, (_, number, offset) in zip(kept, inputs, strict=True):
            for each in aggregate(outputs, aggregation_strategy=AggregationStrategy(name)):
                place = offset + each["start"], offset + each["end"]
                found[number].add((*place, each["entity_group"]))
        scores[name] = f1(documents, found)
    return scores, seconds


def f1(documents: Sequence[RawDocument], found: Found) -> float:
    """Score exact offsets and types. A type that the corpus does not have is left out."""
    types = {kind for document in documents for *_, kind in document.gold} - {"O"}
    correct = total = 0
    for document, mentions in zip(documents, found, strict=True):
        gold, predicted = ({m for m in each if m[2] in types} for each in (document.gold, mentions))
        correct, total = correct + len(gold & predicted), total + len(gold) + len(predicted)
    return 200 * correct / total


def time_the_command(documents: Sequence[RawDocument], scratch: Path) -> None:
    # Each text gets a number, or its copies would be read only once.
    lines = (json.dumps({"text": f"{each.text}({n})"}) for n, each in enumerate(documents))
    (scratch / "posts.jsonl").write_text("\n".join(lines))
    program = (
        "from context_ner.cli import main; from context_ner.progress import peak_megabytes; "
        "main(); print(peak_megabytes())"
    )
    arguments = ["predict", "posts.jsonl", "--out", f"{len(documents)}.jsonl"]
    command = [sys.executable, "-c", program, *arguments]
    output, seconds = timed(lambda: subprocess.check_output(command, cwd=scratch))
    print(f"predict, {len(documents)} documents: {seconds:.1f} s with loading, {int(output)} MB")


def timed(work: Callable[[], Result]) -> tuple[Result, float]:
    started = time.perf_counter()
    return work(), time.perf_counter() - started


if __name__ == "__main__":
    main()
