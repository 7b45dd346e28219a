"""Lays sentences out as model inputs, and turns the model's output into tags, without torch."""
