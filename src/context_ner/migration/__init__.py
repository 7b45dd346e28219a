"""Imports the costly results of versions 0.1 and 0.2, which had no store, into the store."""
