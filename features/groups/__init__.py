"""The feature groups, one file for each."""
