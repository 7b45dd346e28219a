"""Defines `Step`, the base class of costly computations such as training a model.

A step's results are kept in the store, which is a cache on disk. The store finds them by the step's
key. A step is a frozen dataclass, and its key is a hash of its fields.

A step's method `run` receives output paths, but no inputs or settings. Every setting that affects
the results must therefore be a field, and so it also affects the key.

These rules decide which fields are in the key:

- A positional field is always in the key.
- A keyword-only field is in the key unless it has its default value. Add each new setting as a
  keyword-only field whose default gives the old behaviour. Users' stored results then stay valid.
- A field with `compare=False` is never in the key. Such a field may affect how long the step takes,
  but must not affect its results.
"""

from collections.abc import Callable
from dataclasses import Field, dataclass, fields, is_dataclass
from typing import Any, ClassVar, Generic, TypeVar

from context_ner.files.storage import digest

Value = TypeVar("Value")

# The key normally includes both the name and the value of a keyword-only field. For a field with
# this metadata, it includes only the value. Version 0.3 of context-ner made its keys that way, and
# the results that it stored must stay valid.
UNNAMED = {"unnamed": True}


@dataclass(frozen=True)
class Identified(Generic[Value]):
    """A value that is represented by `identity` when the step's key is computed.

    For example, `value` may be a folder's path, and `identity` the checksums of the folder's files.
    """

    value: Value
    identity: object


@dataclass(frozen=True)
class Step:
    """A costly computation whose results depend only on its fields and its version."""

    # The store's folder for this kind of step.
    kind: ClassVar[str]
    # Increase a step's version when a change to the code changes the step's results. The workflow
    # then computes the step again, instead of using the stored results.
    version: ClassVar[int]
    # The method that writes the results. Each of its parameters is named after an output of the
    # step's Snakemake rule, and receives that output's path. The method may also have the parameter
    # `code_version`. A checkpoint is resumed only if it was saved with the same `code_version`.
    run: ClassVar[Callable[..., None]]

    @property
    def is_worth_storing(self) -> bool:
        return True

    @property
    def key(self) -> str:
        parts: list[object] = [self.version]
        for each, value in _keyed_fields(self):
            is_named = each.kw_only and each.metadata != UNNAMED
            parts.append({each.name: value} if is_named else value)
        return digest(parts)


def _keyed_fields(instance: Any) -> list[tuple[Field[Any], Any]]:
    """Return each field of a dataclass that is in the key, with the value to hash for it."""
    keyed = []
    for each in fields(instance):
        value = getattr(instance, each.name)
        if each.compare and not (each.kw_only and value == each.default):
            keyed.append((each, _as_in_a_key(value)))
    return keyed


def _as_in_a_key(value: object) -> object:
    if isinstance(value, Identified):
        return value.identity
    if is_dataclass(value):
        return {each.name: part for each, part in _keyed_fields(value)}
    return value
