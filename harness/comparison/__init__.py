"""Backends or strategies on the same fits: paired gaps and grades saved, with intervals."""
