"""The sentences that open the report."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from math import comb

from context_ner.evaluation.bootstrap import (
    BASELINE_CELL,
    PAPERS_BASELINE_CELL,
    Bootstrap,
    Cell,
)
from context_ner.report.claims import cell_to_decode
from context_ner.report.verdicts import Finding, verdict_of
from context_ner.report.wording import Answer, bounds, points
from context_ner.study.config import DECODINGS

HELPS = {
    "supported": "Context helps.",
    "contradicted": "Context does harm.",
    "undecided": "Whether context helps is undecided.",
}


def summarise(bootstrap: Bootstrap, findings: Mapping[str, Sequence[Finding]]) -> Iterator[Answer]:
    helps = findings["claims"][0]
    if helps.measurements:
        [measured] = helps.measurements
        evidence = f"On average, the paper's heuristics change F1 by {points(measured.alone)}."
        if verdict_of(measured.alone) != measured.verdict:
            evidence += (
                " The verdict allows for testing six claims at once, which widens that interval to "
                f"{bounds(measured.adjusted)}."
            )
        if PAPERS_BASELINE_CELL in bootstrap.cells:
            other = points(findings["papers_baseline"][0].measurements[0].alone)
            evidence += f" Against a model trained without context, they change it by {other}."
        yield HELPS[helps.verdict], evidence
    yield from _best_of(bootstrap, "plain", "heuristic")
    yield from _best_of(bootstrap, "oracle", "oracle")
    yield from _decoding(bootstrap)
    verdicts = Counter(f.verdict if f.measurements else "not tested" for f in findings["claims"])
    if set(verdicts) != {"not tested"}:
        counts = ", ".join(f"{count} {verdict}" for verdict, count in verdicts.most_common())
        yield "The paper's six claims:", f"{counts}."


def _best_of(bootstrap: Bootstrap, mode: str, noun: str) -> Iterator[Answer]:
    """By the mean over the k that all of them have."""
    cells = [c for c in bootstrap.cells if c.mode == mode and c.k and c.decoding == "plain"]
    names = sorted({cell.heuristic for cell in cells})
    ks = sorted(k for k, count in Counter(c.k for c in cells).items() if count == len(names))
    if not ks:
        return
    scores = {name: bootstrap.mean([Cell(name, mode, k) for k in ks]) for name in names}
    best, *others = sorted(names, key=lambda name: -scores[name][0])
    gain = bootstrap.interval(scores[best] - bootstrap.score(BASELINE_CELL))
    where = f"{'Averaged over' if ks[1:] else 'At'} k = {', '.join(map(str, ks))}"
    evidence = f"{where}, it changes F1 by {points(gain)} from no context, with plain decoding."
    if not others:
        yield f"The only {noun} is {best}.", evidence
        return
    # It is picked on these very scores, so its leads must allow for every pair.
    leads = (bootstrap.interval(scores[best] - scores[n], comb(len(names), 2)) for n in others)
    beaten = [n for n, lead in zip(others, leads, strict=True) if verdict_of(lead) == "supported"]
    if beaten == others:
        yield f"The best {noun} is {best}.", f"{evidence} Its lead over each other is supported."
    else:
        sure = f"is supported only over {', '.join(beaten)}" if beaten else "may be chance"
        yield f"The highest {noun} is {best}, but its lead {sure}.", evidence


def _decoding(bootstrap: Bootstrap) -> Iterator[Answer]:
    plain = cell_to_decode(bootstrap.cells)
    cells = [plain._replace(decoding=name) for name in DECODINGS[1:]]
    for cell in [cell for cell in cells if cell in bootstrap.cells][-1:]:
        gain = bootstrap.interval(bootstrap.score(cell) - bootstrap.score(plain))
        point = {
            "supported": "Decoding helps.",
            "contradicted": "Decoding does harm.",
            "undecided": "Whether decoding helps is undecided.",
        }[verdict_of(gain)]
        method = f"With {cell.heuristic if cell.k else 'no retrieval'}, {cell.decoding} decoding"
        yield point, f"{method} changes F1 by {points(gain)}, to {bootstrap.score(cell)[0]:.2f}."
