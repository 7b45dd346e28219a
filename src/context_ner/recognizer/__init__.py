"""A model together with a method: text or tokens go in, and entities come out."""

from context_ner.recognizer.method import Method
from context_ner.recognizer.recognizer import Entity, Recognizer

__all__ = ["Entity", "Method", "Recognizer"]
