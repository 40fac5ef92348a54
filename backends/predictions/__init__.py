"""Predictions made elsewhere, on the samples that `export` wrote."""
