"""Ranks the possible context sentences for each sentence, by embedding similarity.

The heuristic `embeddings` picks its context from these rankings.
"""

from context_ner.runner.job import run_step
from context_ner.steps.reading import Embedding

if __name__ == "__main__":
    run_step(Embedding.from_files)
