"""Trains and runs BERT and its close relatives faster than the transformers library does."""
