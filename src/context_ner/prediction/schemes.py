"""Translates the labels of an existing NER model into IOB2 tags with a corpus's entity types.

The translation lets a model be used as it is, without training, whatever its tagging scheme.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np

from context_ner.corpus.tags import to_bio, with_a_type
from context_ner.errors import UserError
from context_ner.files.storage import Format

# This maps each of a model's entity types to one of the corpus's entity types, or to O.
Types = Mapping[str, str]

TYPES = Format("model types", 1, dict[str, str])

_PLACE = "(?P<place>[BIESLUMW]|BEGIN|INSIDE|END|SINGLE)"
# These patterns match the ways in which models write a label, such as B-PER, B_PER and PER-B. They
# accept both upper and lower case.
NOTATIONS = (
    re.compile(f"{_PLACE}[-_.: ](?P<type>.+)", re.IGNORECASE),
    re.compile(f"(?P<type>.+)[-_.: ]{_PLACE}", re.IGNORECASE),
)
# Older training scripts gave labels to padding and to special tokens, such as [PAD] and [CLS]. They
# also gave the label X to every wordpiece of a word except the first.
NO_ENTITY = re.compile(r"[Oo]|\[(PAD|CLS|SEP)\]|<(pad|/?s)>")
LATER_PIECE = "X"


class Scheme:
    """The translation of one model's labels into B, I and O tags.

    Attributes:
        own: The model's labels, in the order of its outputs. They are rewritten in the form B-PER,
            and their entity types are renamed as `types` says. Prefixes such as E and S are kept.
        labels: The distinct B, I and O tags that the labels in `own` stand for.
        merging: A matrix with a row for each label in `own`, and a column for each tag in `labels`.
            Multiplying the model's probabilities by it gives the probabilities of those tags.
    """

    def __init__(self, labels: Sequence[str], types: Types | None = None) -> None:
        self.own = [_renamed(label, types or {}) for label in _in_usual_notation(labels)]
        tags = list(map(to_bio, self.own))
        self.labels = list(dict.fromkeys(tags))
        # Several labels can stand for the same tag. For example, in the BIOES scheme both B-PER and
        # S-PER stand for B-PER. Two entity types may also have been renamed to the same type.
        self.merging = np.array([[tag == label for label in self.labels] for tag in tags])


def check_labels(model: str | Path, labels: Sequence[str]) -> None:
    """Refuse a model that has only placeholder labels such as LABEL_0, or has no label O."""
    if all(re.fullmatch(r"LABEL_\d+", label) for label in labels):
        raise UserError(
            f"{model} does not say what its labels mean: they are called {', '.join(labels[:3])} "
            "and so on. If it is a NER model, name them in `id2label` of its config.json, as in "
            '{"0": "O", "1": "B-PER", "2": "I-PER"}. An encoder alone must be fine-tuned first.'
        )
    if "O" not in _in_usual_notation(labels):
        raise UserError(
            f"{model} is not a NER model: none of its labels ({', '.join(labels[:9])}) is O. If "
            "one of them marks the words outside entities, rename it to O in `id2label` of "
            "config.json."
        )


def _in_usual_notation(labels: Sequence[str]) -> list[str]:
    """Rewrite each label as O or in the form B-PER, and replace spaces in a type by underscores."""
    untyped = with_a_type(labels)
    named = [label for label in labels if not NO_ENTITY.fullmatch(label)]
    notation = max(NOTATIONS, key=lambda each: len(list(filter(each.fullmatch, named))))
    # A label such as E_MAIL could be misread as the prefix E and the type MAIL. We therefore read
    # prefixes only if more than half of the entity labels match the same pattern in NOTATIONS.
    has_prefixes = 2 * len(list(filter(notation.fullmatch, named))) > len(named)

    def usual(label: str) -> str:
        if label not in named or (has_prefixes and label == LATER_PIECE):
            return "O"
        match = notation.fullmatch(label)
        if has_prefixes and match:
            kind = match["type"].upper() if match["place"].islower() else match["type"]
            return f"{match['place'][0].upper()}-{'_'.join(kind.split())}"
        return untyped.get(label) or to_bio("_".join(label.split()))

    return [usual(label) for label in labels]


def _renamed(label: str, types: Types) -> str:
    kind = types.get(label[2:], label[2:])
    return "O" if kind in ("O", "") else label[:2] + kind


def types_of_labels(labels: Sequence[str]) -> list[str]:
    return sorted({label[2:] for label in _in_usual_notation(labels)} - {""})


def match_types(
    labels: Sequence[str], in_corpus: Collection[str], renamed: Types
) -> dict[str, str]:
    """Map each of a model's entity types to the corpus's name for it, or to O if there is none."""
    own = types_of_labels(labels)
    named = {kind: renamed.get(kind, kind) for kind in own}
    types = {kind: name if name in in_corpus else "O" for kind, name in named.items()}
    if set(types.values()) <= {"O"}:
        example = f"{{{min(own, default='A')}: {min(in_corpus, default='B')}}}"
        of_model = ", ".join(own)
        of_corpus = ", ".join(sorted(in_corpus))
        raise UserError(
            f"model: its types ({of_model}) and the corpus's ({of_corpus}) have nothing in common. "
            f"Map them under `correction`, as in `types: {example}`."
        )
    return types


def type_notices(types: Types, in_corpus: Collection[str]) -> Iterator[str]:
    """Yield warnings about entity types that only the model has, or that only the corpus has."""
    dropped = [kind for kind, name in types.items() if name == "O"]
    unknown = sorted(set(in_corpus) - set(types.values()))
    if dropped:
        yield f"The corpus has no {', '.join(dropped)}, so such predictions count as O."
    if unknown:
        notice = f"The model has no {', '.join(unknown)}, so all such names count as missed. "
        if dropped:
            notice += (
                "If the model and the corpus only name a type differently, map it, as in "
                "{PERSON: PER}. "
            )
        yield notice + "To leave a type out, map it to O in `correction.types`."
