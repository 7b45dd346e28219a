from context_ner.runner.job import run_step
from context_ner.steps.prediction import PredictionStep

if __name__ == "__main__":
    run_step(PredictionStep.from_files)
