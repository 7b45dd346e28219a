"""Bytes on disk: atomic writes, text, tables, pages and downloads."""
