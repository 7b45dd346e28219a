"""Draws the report's figures. No other package imports seaborn or Matplotlib."""
