"""Each stage's time and memory on the paper's corpus, on ten copies of it, and on a whole novel."""

import argparse
import shutil
import tempfile
from dataclasses import replace
from pathlib import Path

import pandas as pd
import yaml
from transformers import AutoTokenizer, BertConfig, BertModel

from context_ner.bundle import ROOT
from context_ner.corpus.documents import Document
from context_ner.corpus.reading import read_corpus
from context_ner.retrieval.heuristics import HEURISTICS
from studies import job_costs, paper_corpus, run_study, write_corpus

RANKINGS = [f"results/bench/rankings/{heuristic}/run0.json" for heuristic in HEURISTICS]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--novel", type=Path, help="a folder of CoNLL chapters, to be one document")
    novel = parser.parse_args().novel
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        books = paper_corpus(folder)
        run_study(folder, ["results/bench/downloads/characters"], corpus="dekker")
        save_tiny_encoder(folder / "encoder")
        costs = {f"x{copies}": run_copies(folder, books, copies) for copies in (1, 10)}
        print(pd.concat(costs, axis="columns").round(1).to_string(), flush=True)
        if novel:
            [whole] = read_corpus(novel, join_chapters=True)
            corpus = write_corpus(folder / "novel/corpus", [whole])
            seconds = run_study(
                folder / "novel", RANKINGS, corpus=corpus, heuristics=[], oracles=[]
            )
            print(job_costs(folder / "novel").round(1))
            print(f"{len(whole.sentences)} sentences as one document: {seconds:.0f} s by the clock")


def run_copies(folder: Path, books: list[Document], copies: int) -> pd.DataFrame:
    print(f"Running {copies * len(books)} books...", flush=True)
    study = folder / f"x{copies}"
    for copy in range(copies):
        write_corpus(study / "corpus", (replace(b, name=f"{b.name}_{copy}") for b in books))
        for names in folder.glob("results/bench/downloads/characters/*.characters"):
            shutil.copy(names, study / "corpus" / names.with_stem(f"{names.stem}_{copy}").name)
    rules = yaml.safe_load((ROOT / "config.yaml").read_bytes())["correction"]
    run_study(
        study,
        ["all", *RANKINGS],
        corpus=str(study / "corpus"),
        correction={**rules, "model": None},
        encoder=str(folder / "encoder"),
        heuristics=["bm25"],
        oracles=["bm25"],
        k=[1],
        candidates=2,
        folds=5,
        only_folds=[0],
        training={"k": [1], "shared_on": ["none"], "epochs": 1, "batch_size": 64},
    )
    return job_costs(study)


def save_tiny_encoder(folder: Path) -> None:
    """It leaves the model's jobs with little but the handling of their data."""
    tokenizer = AutoTokenizer.from_pretrained("sentence-transformers/all-MiniLM-L6-v2")
    tokenizer.save_pretrained(folder)
    size = {"hidden_size": 8, "intermediate_size": 8, "num_attention_heads": 1}
    config = BertConfig.from_dict({"vocab_size": len(tokenizer), "num_hidden_layers": 1, **size})
    BertModel(config).save_pretrained(folder)


if __name__ == "__main__":
    main()
