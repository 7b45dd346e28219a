"""Finds, reviews and corrects annotation errors in a corpus.

The modules of this package share these terms:

- A *book* is one document of the corpus.
- A *rule* is a function that looks for one kind of annotation error.
- A *flag* is a span that a rule finds wrongly tagged, with the type that the rule proposes for it.
- A *question* groups the flags in a book that have the same words, tags and proposed type.
- A *review sheet* is a spreadsheet with one row for each question.
- A *decision* is what the person who reviews the corpus writes in such a row, such as `accept`.
- A *ruling* is the effect of a decision on one mention. A row with three mentions gives three
  rulings.
"""
