"""Finds, reviews and corrects annotation errors in a corpus.

A rule flags a span that seems to be tagged wrongly. The flags on mentions that are alike form one
question, which is one row of a review sheet. What the reviewer writes in that row is a decision. A
ruling is a decision as it applies to one mention.
"""
