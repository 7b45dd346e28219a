"""Tags one fold's test documents with one model and one heuristic for picking context.

The job's `mode` names the experiment. In the mode `plain`, the model reads the heuristic's first k
sentences. Other modes change the context, for example by using the gold tags to pick the best
sentences.
"""

from context_ner.runner.job import run_step
from context_ner.steps.prediction import PredictionStep

if __name__ == "__main__":
    run_step(PredictionStep.from_files)
