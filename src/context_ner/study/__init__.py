"""Holds a study's settings, works out which jobs the study needs, and reads its results.

A study is everything that the workflow runs for one config file on one corpus. Its results go to
results/<study>/.
"""
