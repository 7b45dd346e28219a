"""From a book's file to its text, chapters, sentences and tokens."""
