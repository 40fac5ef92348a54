"""Zesch, Heilman & Cahill 2015: which answers to grade."""
