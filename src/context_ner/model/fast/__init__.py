"""Trains and runs BERT's family of models faster than transformers' own code does."""
