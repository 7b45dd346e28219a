"""Runs the product as a user would, and reads what each job took from its log."""

import re
import subprocess
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pandas as pd
import yaml

from context_ner.corpus.conll import write_conll
from context_ner.corpus.documents import Document
from context_ner.corpus.reading import read_corpus
from context_ner.corpus.sentences import split_sentences

NO_CORRECTION: dict[str, Any] = {"apply": [], "review": [], "model": None}


def run_study(folder: Path, targets: Iterable[str], **config: Any) -> float:
    """Returns the seconds by the clock. The results are in results/bench/ of the folder."""
    folder.mkdir(parents=True, exist_ok=True)
    settings = {"study": "bench", "correction": NO_CORRECTION, **config}
    (folder / "config.yaml").write_text(yaml.safe_dump(settings))
    command = [sys.executable, "-c", "from context_ner.cli import main; main()", "run", *targets]
    started = time.perf_counter()
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stdout + done.stderr)
    return time.perf_counter() - started


def job_costs(folder: Path) -> pd.DataFrame:
    """By script: its jobs, their seconds in all, and the largest peak memory."""
    pattern = r"\[(\w+).*\] done in ([\d.]+) s, with (\d+) MB"
    logs = sorted(folder.glob("results/bench/logs/**/*.log"), key=lambda log: log.stat().st_mtime)
    rows = [row for log in logs for row in re.findall(pattern, log.read_text())]
    jobs = pd.DataFrame(rows, columns=["stage", "seconds", "peak_mb"])
    by_stage = jobs.astype({"seconds": float, "peak_mb": int}).groupby("stage", sort=False)
    return by_stage.agg(
        jobs=("seconds", "size"), seconds=("seconds", "sum"), peak_mb=("peak_mb", "max")
    )


def paper_corpus(folder: Path) -> list[Document]:
    run_study(folder, ["results/bench/downloads/corpus"], corpus="dekker")
    books = read_corpus(folder / "results/bench/downloads/corpus")
    return [split_sentences(book) for book in books]


def write_corpus(folder: Path, books: Iterable[Document]) -> str:
    for book in books:
        write_conll(folder / f"{book.name}.conll", book)
    return str(folder)
