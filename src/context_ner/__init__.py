"""Named entity recognition that reads the whole document.

docs/python.md describes the classes that this package exports.

Example:
    >>> from context_ner import Recognizer
    >>> Recognizer.from_pretrained("dslim/bert-base-NER").predict("Hale left Bristol.")
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from context_ner.errors import UserError

if TYPE_CHECKING:
    from context_ner.recognizer import Entity, Method, Recognizer

__all__ = ["Entity", "Method", "Recognizer", "UserError"]


def __getattr__(name: str) -> Any:
    """Import `Entity`, `Method` or `Recognizer` only when it is first used.

    Every job of the workflow imports this package, and the delay lets the small jobs start quickly.
    """
    if name not in __all__:
        raise AttributeError(f"module 'context_ner' has no attribute {name!r}")
    return getattr(import_module("context_ner.recognizer"), name)
