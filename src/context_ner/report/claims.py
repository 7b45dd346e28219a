"""What the report tests. Each is a mean over cells, so none rests on the best of many."""

from collections.abc import Sequence
from itertools import pairwise

from context_ner.evaluation.bootstrap import BASELINE_CELL, PAPERS_BASELINE_CELL, Cell
from context_ner.prediction.decoding import DECODINGS
from context_ner.report.verdicts import (
    Claim,
    Condition,
    Terms,
    against,
    claim_of,
    difference,
    negated,
)
from context_ner.retrieval.heuristics import DEPTH, EMBEDDINGS, heuristic_named
from context_ner.study.config import BASELINE
from context_ner.study.grid import LONG_CONTEXT_KS, RESTRICTED_PAIR

MARGIN = 0.5  # the F1 that may be lost by what "matches": a third of the paper's best gain
CONTEXT_HELPS, DECODING_HELPS = "Context helps", "Decoding helps"
BM25, RESTRICTED = RESTRICTED_PAIR


def papers_claims(cells: Sequence[Cell], ks: Sequence[int]) -> list[Claim]:
    plain, oracles = (_papers_cells(cells, ks, mode) for mode in ("plain", "oracle"))
    helps, in_recall = _claims_of_a_gain(plain, BASELINE_CELL, "no context")

    def global_minus_local(among: list[Cell]) -> Terms:
        def at(k: int, kind: str) -> list[Cell]:
            return [cell for cell in among if cell.k == k and _kind(cell) == kind]

        return difference((at(k, "global"), at(k, "local")) for k in ks)

    def peak(k: int) -> Condition:
        at_k = [cell for cell in oracles if cell.k == k and cell._replace(k=1) in cells]
        terms = difference([([cell._replace(k=1) for cell in at_k], at_k)])
        return Condition(f"Oracles at k = 1 − the same at k = {k}", terms)

    both_kinds = "a local and a global one, such as before and bm25, at the same k"
    distant = [cell._replace(heuristic=RESTRICTED) for cell in oracles if cell.heuristic == BM25]
    return [
        helps,
        Claim(
            "Global context matches local",
            [Condition("Global − local heuristics", global_minus_local(plain), -MARGIN)],
            f"heuristics: {both_kinds}",
        ),
        Claim(
            "Global oracles beat local ones",
            [Condition("Global − local oracles", global_minus_local(oracles))],
            f"oracles: {both_kinds}",
        ),
        Claim(
            "Oracles peak at k = 1",
            [peak(k) for k in sorted(ks) if k > 1],
            "one of the paper's oracles, at k = 1 and a larger k",
        ),
        Claim(
            "Local context is dispensable",
            [
                Condition(
                    f"Oracle {RESTRICTED} − oracle {BM25}",
                    against(distant, cells, heuristic=BM25),
                    -MARGIN,
                )
            ],
            f"the oracles {BM25} and {RESTRICTED}",
        ),
        in_recall,
    ]


def against_papers_baseline(cells: Sequence[Cell], ks: Sequence[int]) -> list[Claim]:
    """The claims that have a baseline, again. The others compare cells of one model."""
    plain = _papers_cells(cells, ks, "plain")
    if PAPERS_BASELINE_CELL not in cells or not plain:
        return []
    return list(_claims_of_a_gain(plain, PAPERS_BASELINE_CELL, "the paper's baseline"))


def _papers_cells(cells: Sequence[Cell], ks: Sequence[int], mode: str) -> list[Cell]:
    ours = [c for c in cells if c.decoding == "plain" and c.k in ks and c.heuristic != RESTRICTED]
    return [cell for cell in ours if cell.mode == mode and _kind(cell) in ("local", "global")]


def _claims_of_a_gain(plain: Sequence[Cell], baseline: Cell, name: str) -> tuple[Claim, Claim]:
    f1, recall, precision = (
        difference([(plain, [baseline])], metric) for metric in ("f1", "recall", "precision")
    )
    needs = "one of the paper's heuristics"
    in_recall = [
        Condition(f"Recall: the paper's heuristics − {name}", recall),
        Condition("That gain − the gain in precision", recall + negated(precision)),
    ]
    return (
        claim_of(CONTEXT_HELPS, f"The paper's heuristics − {name}", f1, needs),
        Claim("The gain is in recall", in_recall, needs),
    )


def controls(cells: Sequence[Cell], ks: Sequence[int], shares_model: bool) -> list[Claim]:
    plain = [cell for cell in cells if cell.decoding == "plain"]
    papers = [cell for cell in plain if _kind(cell) in ("local", "global")]
    retrieving = [cell for cell in papers if cell.mode == "plain" and cell.k in ks]
    if shares_model:
        trained = "The shared model at k = 0 − the paper's baseline"
        training = against([BASELINE_CELL], cells, mode=PAPERS_BASELINE_CELL.mode)
    else:
        trained = "Each heuristic's model at k = 0 − the baseline's"
        alone = [cell for cell in papers if cell.mode == "plain" and cell.k == 0]
        training = against(alone, cells, heuristic=BASELINE)
    helpful = [cell for cell in papers if cell.mode == "helpful" and cell.k > 1]
    target_loss = [cell for cell in plain if cell.mode == "target_loss" and cell.k in ks]
    informed = [c for c in papers if c.mode == "oracle" and c.heuristic in (BM25, "samenoun")]
    low, high = LONG_CONTEXT_KS
    return [
        claim_of(
            "Training on context helps by itself",
            trained,
            training,
            "a model for each heuristic (training.shared_on: [])",
        ),
        claim_of(
            "Retrieval helps a given model",
            "The paper's heuristics − their own models at k = 0",
            against(retrieving, cells, k=0),
            "one of the paper's heuristics",
        ),
        claim_of(
            "The loss on context tokens helps",
            "Loss on the whole input − loss on the target alone",
            negated(against(target_loss, cells, mode="plain")),
            "controls.target_loss",
        ),
        claim_of(
            "Having to fill k harms an oracle",
            "Helpful sentences only − the oracle, above k = 1",
            against(helpful, cells, mode="oracle"),
            "one of the paper's oracles, above k = 1",
        ),
        claim_of(
            "With helpful sentences only, oracles still peak at k = 1",
            "Helpful sentences only: k = 1 − larger k",
            negated(against(helpful, cells, k=1)),
            "one of the paper's oracles, at k = 1 and a larger k",
        ),
        claim_of(
            "Good candidates beat chance",
            f"{_oracles_named(informed)} − oracle random",
            against(informed, cells, heuristic="random"),
            f"the oracles random, and samenoun or {BM25}",
        ),
        *(
            claim_of(
                f"{name} falls after k = {low}",
                f"{name} at k = {low} − at k = {high}",
                against([Cell(name, "plain", low)], cells, k=high),
                f"{name} at k = {low} and {high} (controls.long_context)",
            )
            for name in (BM25, "before")
        ),
    ]


def improvements(cells: Sequence[Cell], ks: Sequence[int]) -> list[Claim]:
    """Only those that the study has."""
    decodings = [name for name in DECODINGS if BASELINE_CELL._replace(decoding=name) in cells]
    decoded = cell_to_decode(cells)
    claims = [
        claim_of(
            f"Decoding: {name} beats {simpler}",
            f"{decoded.heuristic if decoded.k else 'No context'}: {name} − {simpler}",
            against([decoded._replace(decoding=name)], cells, decoding=simpler),
        )
        for simpler, name in pairwise(decodings)
    ]
    if last := decodings[1:] and decoded._replace(decoding=decodings[-1]):
        context = f"With {decoded.heuristic}" if decoded.k else "Without retrieval"
        measure = f"{context}, {last.decoding} decoding − plain"
        overall = claim_of(DECODING_HELPS, measure, against([last], cells, decoding="plain"))
        claims = [overall, *claims * (len(claims) > 1)]
    new = [c for c in cells if _kind(c) in ("guided", "own") and c.mode == "plain" and c.k in ks]
    if len({cell.heuristic for cell in new}) > 1 and not _papers_cells(cells, ks, "plain"):
        terms = difference([([cell for cell in new if cell.decoding == "plain"], [BASELINE_CELL])])
        claims.append(claim_of(CONTEXT_HELPS, "The heuristics − no context, both plain", terms))
    for name in dict.fromkeys(cell.heuristic for cell in new):
        for decoding in dict.fromkeys([decodings[0], decodings[-1]]):
            own = [cell for cell in new if (cell.heuristic, cell.decoding) == (name, decoding)]
            terms = against(own, cells, heuristic=BASELINE, k=0)
            title = f"Context: {name} helps, with {decoding} decoding"
            claims.append(claim_of(title, f"{name} − no context, both {decoding}", terms))
        own = [cell for cell in new if (cell.heuristic, cell.decoding) == (name, "plain")]
        if headroom := negated(against(own, cells, mode="oracle")):
            claims.append(claim_of(f"An oracle beats {name}", f"Its oracle − {name}", headroom))
    return claims


def cell_to_decode(cells: Sequence[Cell]) -> Cell:
    """Decoding is judged on what `tag` would read: whole passages, or else each sentence alone."""
    passages = Cell("passage", "plain", DEPTH)
    return passages if passages in cells else BASELINE_CELL


def _kind(cell: Cell) -> str:
    """Only the paper's heuristics count as local or global, because the claims are about them."""
    heuristic = heuristic_named(cell.heuristic)
    return "own" if heuristic.is_grouped or cell.heuristic == EMBEDDINGS else heuristic.kind


def _oracles_named(cells: Sequence[Cell]) -> str:
    names = sorted({cell.heuristic for cell in cells}, reverse=True)
    return f"Oracle{'s' * (len(names) > 1)} {' and '.join(names)}"
