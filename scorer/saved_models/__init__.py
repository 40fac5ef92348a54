"""Saved models: a zip of one JSON file and plain arrays. Loading runs nothing from it."""
