"""Turns the picks of the next run's oracle into rankings for this run's model."""

from pathlib import Path

from context_ner.prediction.oracle import SEARCHES, picks_as_rankings
from context_ner.retrieval.rankings import RANKINGS
from context_ner.runner.job import run_job


def main(searches: Path, rankings: Path) -> None:
    RANKINGS.write(rankings, picks_as_rankings(SEARCHES.read(searches)))


if __name__ == "__main__":
    run_job(main)
