"""A study's settings, the jobs that follow from them, and the reading of its results.

A study is one config, run on one corpus. Its results go to results/<study>/.
"""
