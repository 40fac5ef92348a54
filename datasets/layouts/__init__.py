"""Cells to questions and back: one file for each quiz system. Knows nothing of file formats."""
