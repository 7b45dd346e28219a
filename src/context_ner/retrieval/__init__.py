"""Chooses which other sentences of a document the model reads as a sentence's context."""
