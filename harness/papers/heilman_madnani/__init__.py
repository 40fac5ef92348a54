"""Heilman & Madnani 2015: how many answers to grade."""
