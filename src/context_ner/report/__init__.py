"""Builds the report of a study: its statistics, its tables and its page.

A cell is one method at one k, where k is the number of sentences of context. A heuristic is a rule
that retrieves those sentences. An oracle picks among a heuristic's sentences by the gold tags. A
decoding turns the model's probabilities into tags. A ready model is one that the study tests but
does not train.
"""
