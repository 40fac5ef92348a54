"""Curves, tables and verdicts, computed from the stored fits."""
