"""The base class of the costly steps, and the key under which the store keeps a step's results.

A step is a frozen dataclass, and its key is a hash of its fields. Its method `run` is given only
its output paths, so a setting cannot reach the computation without reaching the key too.
These rules decide what the key holds:

- A positional field is always in the key.
- A keyword-only field is in the key unless it has its default. So add a new setting as such a
  field, with the default that gives the old behaviour, and users' stored results stay valid.
- A field with `compare=False` is never in the key. It may only change how long the step takes.
"""

from collections.abc import Callable
from dataclasses import Field, dataclass, fields, is_dataclass
from typing import Any, ClassVar, Generic, TypeVar

from context_ner.files.storage import digest

Value = TypeVar("Value")

# Marks a keyword-only field that enters the key without its name. Version 0.3 made its keys that
# way, and its stored results must stay valid.
UNNAMED = {"unnamed": True}


@dataclass(frozen=True)
class Identified(Generic[Value]):
    """A value that enters the key by its `identity`, such as a folder by its files' checksums."""

    value: Value
    identity: object


@dataclass(frozen=True)
class Step:
    """A costly computation whose results depend only on its fields and its version."""

    # The store's folder for this kind of step.
    kind: ClassVar[str]
    # Raise a step's version when its results change. Users then compute that step again.
    version: ClassVar[int]
    # The method that writes the results. Its parameters name the rule's outputs that it wants.
    # It may also take `code_version`, which a checkpoint must match to be resumed.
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
    """Return the fields of a dataclass that enter the key, each with its value in the key."""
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
