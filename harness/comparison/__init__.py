"""Backends on the same samples: paired gaps in kappa, with intervals."""
