"""Records the tag probabilities that a NER model gives to each word of the corpus.

The correction rules use these probabilities to flag likely annotation errors.
"""

from context_ner.runner.job import run_step
from context_ner.steps.reading import AskingTheModel

if __name__ == "__main__":
    run_step(AskingTheModel.from_files)
