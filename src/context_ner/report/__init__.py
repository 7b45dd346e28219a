"""Builds the report of a study: its statistics, its tables and its HTML page.

A study is the set of experiments that one config file describes. A heuristic is a rule that
retrieves context sentences, and k is the number of those sentences. An oracle uses the gold tags to
pick the most helpful of a heuristic's sentences. A decoding turns the model's probabilities into
tags.

A `Cell` is one method that the study scores, such as the heuristic bm25 with plain decoding at
k = 2. A ready model is a model that the study tests but does not train.
"""
