"""A published claim as data, and the verdict that a run gives it."""
