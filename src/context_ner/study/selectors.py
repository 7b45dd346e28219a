"""Parses a command-line argument that names a study and a method, such as `mine,bm25,k=2,pooled`.

A method is a heuristic together with a value of k and a decoding. In the example, the study is
`mine`, the heuristic is `bm25` and the decoding is `pooled`.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from context_ner.errors import UserError
from context_ner.experiments import MODES
from context_ner.experiments.cells import PLAIN_MODE
from context_ner.experiments.reach import REACH
from context_ner.prediction.decoding import DECODINGS
from context_ner.study.results import find_results


@dataclass(frozen=True)
class Selector:
    """A parsed argument, which holds a study's folder and the choices that followed the study."""

    folder: Path
    heuristic: str | None = None
    mode: str = PLAIN_MODE
    k: int | None = None
    decoding: str | None = None
    fold: int | None = None
    run: int | None = None

    @property
    def is_trained(self) -> bool:
        """Tell whether the study trained its models.

        A study writes wordpieces.csv only if it tests an existing model without training it.
        """
        return not (self.folder / "wordpieces.csv").exists()


def parse_selector(argument: str) -> Selector:
    name, *words = argument.split(",")
    # The study's own path may contain commas.
    while words and not Path(name).exists() and Path(f"{name},{words[0]}").exists():
        name = f"{name},{words.pop(0)}"
    named: dict[str, object] = {}
    for word in map(str.strip, words):
        value: object
        if match := re.fullmatch(r"(k|fold|run) *= *(\d+)", word):
            key, value = match[1], int(match[2])
        elif match := re.fullmatch(r"reach *= *(\d+)", word):
            key, value = "mode", f"{REACH}{match[1]}"
        # The word "plain" names both a mode and a decoding. Here it means the decoding.
        elif word in MODES and word not in DECODINGS:
            key, value = "mode", word
        elif word in DECODINGS:
            key, value = "decoding", word
        else:
            key, value = "heuristic", word
        if key in named and key == "heuristic":
            controls = ", ".join(mode for mode in MODES if mode not in DECODINGS)
            raise UserError(
                f"{argument}: name at most one heuristic. Neither {named[key]} nor {word} is a "
                f"decoding ({', '.join(DECODINGS)}) or an experiment ({controls})."
            )
        if key in named:
            raise UserError(
                f"{argument}: after the study, name at most one heuristic, one k=N, one decoding "
                f"({', '.join(DECODINGS)}), one run=N and one experiment. An experiment is "
                "`oracle`, reach=N or the name of a control."
            )
        named[key] = value
    return Selector(find_results(name), **named)  # type: ignore[arg-type]
