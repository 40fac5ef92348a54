"""Stored results as HTML, figures and terminal tables. Computes no result of its own."""
