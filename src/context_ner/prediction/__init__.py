"""Builds model inputs from sentences, and turns the model's output into tags.

This package does not import torch.
"""
