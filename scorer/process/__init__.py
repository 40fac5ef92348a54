"""The Gaussian process, which also learns from the ungraded answers."""
