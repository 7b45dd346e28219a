"""Finds entities in text or tokens, with a NER model that reads each sentence with context."""

from context_ner.recognizer.method import Method
from context_ner.recognizer.recognizer import Entity, Recognizer

__all__ = ["Entity", "Method", "Recognizer"]
