"""Bytes to cells and back: CSV, XLSX, JSON Lines and DataFrames. Knows nothing of answers."""
