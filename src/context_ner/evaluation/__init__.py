"""Scores a study's predictions, and computes the confidence intervals of those scores.

A study is the set of experiments that one config file describes. A `Cell` is one method that the
study scores, such as the heuristic bm25 with plain decoding at k = 2. Here k is the number of
context sentences.

"The counts" are the table counts.csv. For each cell and each document, that table gives the numbers
of gold, predicted and correct mentions.
"""
