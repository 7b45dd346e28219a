"""Tests whether context helps only because it gives the model more tags to learn from.

The training loss normally covers both the context and the target sentence, which is the sentence
being tagged. This experiment trains a second model whose loss covers only the target sentence.
"""

from collections.abc import Iterator, Sequence

from context_ner.experiments.cells import PLAIN_MODE, Cell
from context_ner.experiments.claims import Claim, against, claim_of, negated
from context_ner.experiments.experiment import Experiment


def claims(cells: Sequence[Cell], ks: Sequence[int]) -> Iterator[Claim]:
    own = [cell for cell in cells if cell.mode == TARGET_LOSS.name and cell.k in ks]
    yield claim_of(
        "The loss on context tokens helps",
        "Loss on the whole input − loss on the target alone",
        negated(against(own, cells, mode=PLAIN_MODE)),
        f"controls.{TARGET_LOSS.name}",
    )


TARGET_LOSS = Experiment(
    name="target_loss",
    label="loss on the target",
    description="A second model trains on the same inputs, but learns only from the tags of the "
    "sentence itself, and not from those of its context.",
    recipe={"loss_on_context": False},
    claims=claims,
    section="controls",
)
