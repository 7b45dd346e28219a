"""Reads a book's file, and finds its text, chapters, sentences and tokens."""
