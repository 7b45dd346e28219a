"""Finds the names and the characters of whole books. These are public: see docs/tagging.md."""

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
