"""Imports the results of context-ner 0.1 and 0.2 into the store.

The *store* is the folder results/.store, which caches downloads, models and predictions for all
studies. Versions 0.1 and 0.2 had no store. Importing their results saves computing them again.
"""
