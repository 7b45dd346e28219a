"""Annotated documents: reading, checking and splitting them."""
