"""Tests whether F1 depends on the position of the target sentence in the model's input.

The target sentence is the sentence being tagged. This experiment puts it before all its context.
"""

from collections.abc import Iterator, Sequence
from random import Random

from context_ner.experiments.cells import PLAIN_MODE, Cell
from context_ner.experiments.claims import Claim, against, claim_of, negated
from context_ner.experiments.experiment import Experiment, Task
from context_ner.experiments.long_context import HIGH_K, LOW_K
from context_ner.prediction.inputs import Pieces, Sides
from context_ner.prediction.tagger import Prediction


def put_all_context_after(earlier: list[Pieces], later: list[Pieces], rng: Random) -> Sides:
    return [], [*earlier, *later]


def predict(task: Task) -> list[Prediction]:
    task.tagger.rearrange_context(put_all_context_after)
    return task.predict_as_ranked()


def claims(cells: Sequence[Cell], ks: Sequence[int]) -> Iterator[Claim]:
    own = [cell for cell in cells if cell.mode == TARGET_FIRST.name]
    for name in dict.fromkeys(cell.heuristic for cell in own):
        yield claim_of(
            f"{name} gains with the sentence first",
            "The sentence first − the usual order",
            against([cell for cell in own if cell.heuristic == name], cells, mode=PLAIN_MODE),
        )
        usual_fall = against([Cell(name, PLAIN_MODE, LOW_K)], cells, k=HIGH_K)
        own_fall = against([Cell(name, TARGET_FIRST.name, LOW_K)], cells, k=HIGH_K)
        yield claim_of(
            f"{name} falls after k = {LOW_K} because of the sentence's position",
            f"The fall from k = {LOW_K} to {HIGH_K}: in the usual order − with the sentence first",
            usual_fall + negated(own_fall),
        )


TARGET_FIRST = Experiment(
    name="target_first",
    label="sentence first",
    description="The model reads the same context, but all of it after the sentence that it tags.",
    predict=predict,
    version=1,
    claims=claims,
)
