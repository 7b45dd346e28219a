"""From a ready model's own labels to a corpus's types in IOB2."""

from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np

from context_ner.corpus.tags import PREFIXED, to_bio, with_a_type
from context_ner.errors import UserError
from context_ner.files.storage import Format

Types = Mapping[str, str]  # for each of a model's types, the corpus's, or O

TYPES = Format("model types", 1, dict[str, str])


class Scheme:
    def __init__(self, labels: Sequence[str], types: Types | None = None) -> None:
        self.own = [_renamed(label, types or {}) for label in _prefixed(labels)]
        tags = list(map(to_bio, self.own))
        self.labels = list(dict.fromkeys(tags))
        # BIOES has two labels for each of B and I, and types may have become one.
        self.merging = np.array([[tag == label for label in self.labels] for tag in tags])


def _prefixed(labels: Sequence[str]) -> list[str]:
    typed = with_a_type(labels)
    return [typed.get(x) or (x if PREFIXED.fullmatch(x) else to_bio(x)) for x in labels]


def _renamed(label: str, types: Types) -> str:
    kind = types.get(label[2:], label[2:])
    return "O" if kind in ("O", "") else label[:2] + kind


def types_of_labels(labels: Sequence[str]) -> list[str]:
    return sorted({label[2:] for label in _prefixed(labels)} - {""})


def match_types(
    labels: Sequence[str], in_corpus: Collection[str], renamed: Types
) -> dict[str, str]:
    own = types_of_labels(labels)
    named = {kind: renamed.get(kind, kind) for kind in own}
    types = {kind: name if name in in_corpus else "O" for kind, name in named.items()}
    if set(types.values()) <= {"O"}:
        example = f"{{{min(own, default='A')}: {min(in_corpus, default='B')}}}"
        ours, theirs = ", ".join(own), ", ".join(sorted(in_corpus))
        raise UserError(
            f"model: its types ({ours}) and the corpus's ({theirs}) have nothing in common. "
            f"Map them under `correction`, as in `types: {example}`."
        )
    return types


def type_notices(types: Types, in_corpus: Collection[str]) -> Iterator[str]:
    dropped = [kind for kind, name in types.items() if name == "O"]
    unknown = sorted(set(in_corpus) - set(types.values()))
    if dropped:
        yield f"The corpus has no {', '.join(dropped)}, so what the model tags so counts as O."
    if unknown:
        mapping = "If the two only name a type differently, map it, as in {PERSON: PER}. "
        yield (
            f"The model has no {', '.join(unknown)}, so all such names count as missed. "
            f"{mapping * bool(dropped)}To leave a type out, map it to O in `correction.types`."
        )
