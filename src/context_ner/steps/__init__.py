"""The costly steps of a study, whose results the store keeps.

No step imports torch until it runs, so looking a result up in the store is quick.
"""
