"""One file for each public corpus."""
