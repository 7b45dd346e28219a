"""Finds the names and the characters of whole books.

This module exports the package's public classes and functions. docs/tagging.md explains how to use
them.

A mention is one occurrence of a name in the text. A character is a person in the story. A
character's aliases are the names that the book uses for that person. The cast is the list of a
book's characters.
"""

from context_ner.errors import UserError
from context_ner.tagging.book import Character, TaggedBook
from context_ner.tagging.command import apply_aliases, tag
from context_ner.tagging.mentions import Mention
from context_ner.tagging.outputs import write_outputs
from context_ner.tagging.reading.chapters import Chapter
from context_ner.tagging.tagger import BookTagger

__all__ = [
    "BookTagger",
    "Chapter",
    "Character",
    "Mention",
    "TaggedBook",
    "UserError",
    "apply_aliases",
    "tag",
    "write_outputs",
]
