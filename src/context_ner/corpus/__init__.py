"""Reads annotated documents, checks them, and splits them into sentences and folds."""
