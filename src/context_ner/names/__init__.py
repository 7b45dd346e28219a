"""Analyses the names of persons in a book, and groups the names by the character they refer to.

This package is used both to correct a corpus and to list the characters of a novel.
"""
