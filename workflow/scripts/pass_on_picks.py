"""Lets one model read the context that an oracle picked with another model.

An oracle uses the gold tags to pick the most helpful context sentences. A run is one repetition of
training and testing, with its own random seed. This script takes the oracle's picks from run n + 1,
and writes them as rankings of context sentences for the model of run n. The last run takes the
picks of run 0.
"""

from pathlib import Path

from context_ner.prediction.oracle import SEARCHES, picks_as_rankings
from context_ner.retrieval.rankings import RANKINGS
from context_ner.runner.job import run_job


def main(searches: Path, rankings: Path) -> None:
    RANKINGS.write(rankings, picks_as_rankings(SEARCHES.read(searches)))


if __name__ == "__main__":
    run_job(main)
