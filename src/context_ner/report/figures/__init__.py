"""Everything that imports seaborn or matplotlib."""
