"""Ranks each sentence's context by sentence embeddings, for the heuristic `embeddings`."""

from context_ner.runner.job import run_step
from context_ner.steps.reading import Embedding

if __name__ == "__main__":
    run_step(Embedding.from_files)
