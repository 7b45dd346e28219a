"""Scores a study's predictions, and computes the confidence intervals of those scores.

A cell is one method at one k, where k is the number of sentences of context. The counts are the
table counts.csv, which has each cell's gold, predicted and correct mentions in each document.
"""
