"""Defines the costly steps of a study, such as training a model.

The results of these steps are kept in the store, which is a cache on disk that studies share. No
step imports torch until it runs, so looking up a result in the store is quick.
"""
