"""Finds entities in text or tokens, with a NER model and a method of giving it context."""

from context_ner.recognizer.method import Method
from context_ner.recognizer.recognizer import Entity, Recognizer

__all__ = ["Entity", "Method", "Recognizer"]
