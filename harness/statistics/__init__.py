"""From the long table of fits to curves, paired gaps and grades saved, with their intervals."""
