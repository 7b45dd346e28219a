"""Reads and writes files: atomic writes, text, tables, HTML pages and downloads."""
