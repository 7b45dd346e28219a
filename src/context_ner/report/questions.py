"""What the report tests of the questions that the paper leaves open."""

from collections.abc import Iterator, Sequence

from context_ner.evaluation.bootstrap import Cell
from context_ner.evaluation.selection import reaches, ways_to_give_context
from context_ner.report.verdicts import Claim, against, claim_of, negated
from context_ner.retrieval.heuristics import EMBEDDINGS, heuristic_named
from context_ner.study.grid import LONG_CONTEXT_KS


def open_questions(cells: Sequence[Cell]) -> list[Claim]:
    """Only those that the study has the cells for."""
    plain = [cell for cell in cells if cell.decoding == "plain" and cell.k]
    claims = *_of_reach(cells), *_of_position(plain), *_of_oracles(plain), *_of_embeddings(plain)
    return [claim for claim in claims if claim.conditions[0].terms]


def _of_reach(cells: Sequence[Cell]) -> Iterator[Claim]:
    for name, cell in ways_to_give_context(cells).items():
        for mode, words in reaches(cells).items():
            if heuristic_named(cell.heuristic).kind != "local":
                yield claim_of(
                    f"{name} gains from beyond {words:,} words",
                    f"No limit − a reach of {words:,} words",
                    against([cell], cells, mode=mode),
                )


def _of_position(cells: Sequence[Cell]) -> Iterator[Claim]:
    low, high = LONG_CONTEXT_KS
    for name in dict.fromkeys(cell.heuristic for cell in cells if cell.mode == "target_first"):
        moved = [cell for cell in cells if (cell.heuristic, cell.mode) == (name, "target_first")]
        yield claim_of(
            f"{name} gains with the sentence first",
            "The sentence first − the usual order",
            against(moved, cells, mode="plain"),
        )
        usual, first = (
            against([Cell(name, mode, low)], cells, k=high) for mode in ("plain", "target_first")
        )
        yield claim_of(
            f"{name} falls after k = {low} because of the sentence's position",
            f"The fall from k = {low} to {high}: in the usual order − with the sentence first",
            usual + negated(first),
        )


def _of_oracles(cells: Sequence[Cell]) -> Iterator[Claim]:
    greedy = [cell for cell in cells if cell.mode == "greedy" and cell.k > 1]
    yield claim_of(
        "A greedy oracle gains from more than one sentence",
        "The greedy oracle: larger k − k = 1",
        against(greedy, cells, k=1),
    )
    # A re-ranker would aim at the oracle's peak, which is at the least k.
    picked = [cell for cell in cells if cell.mode == "other_seed"]
    k = min((cell.k for cell in picked), default=0)
    picked = [cell for cell in picked if cell.k == k]
    yield claim_of(
        "Part of an oracle's gain is luck",
        f"The oracle − the picks made with another seed's model, at k = {k}",
        negated(against(picked, cells, mode="oracle")),
    )
    yield claim_of(
        "An oracle's picks help another model",
        f"The picks made with another seed's model − the heuristic's own, at k = {k}",
        against(picked, cells, mode="plain"),
    )


def _of_embeddings(cells: Sequence[Cell]) -> Iterator[Claim]:
    for mode, kind in (("plain", "a heuristic"), ("oracle", "an oracle")):
        own = [cell for cell in cells if (cell.heuristic, cell.mode) == (EMBEDDINGS, mode)]
        terms = against(own, cells, heuristic="bm25")
        yield claim_of(f"{EMBEDDINGS} beats bm25 as {kind}", f"{EMBEDDINGS} − bm25", terms)
