"""shortscore's own scorer: a Gaussian process that also learns from the ungraded answers."""
