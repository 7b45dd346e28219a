"""The report of a study: its statistics, its tables and its page."""
