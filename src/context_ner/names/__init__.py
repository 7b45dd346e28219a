"""Analyses persons' names and groups them into characters, for correction and for tagging."""
