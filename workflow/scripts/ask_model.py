"""Gets a NER model's opinion of each word of the corpus, for the correction rules."""

from context_ner.runner.job import run_step
from context_ner.steps.reading import AskingTheModel

if __name__ == "__main__":
    run_step(AskingTheModel.from_files)
