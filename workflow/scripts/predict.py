"""Tags one fold's test documents with one model, one heuristic and one experiment."""

from context_ner.runner.job import run_step
from context_ner.steps.prediction import PredictionStep

if __name__ == "__main__":
    run_step(PredictionStep.from_files)
