"""Trains one model, either for one cross-validation fold or on the whole corpus."""

from context_ner.runner.job import run_step
from context_ner.steps.training import TrainingStep

if __name__ == "__main__":
    run_step(TrainingStep.from_files)
