"""From the long table of fits to learning curves, and what describes a corpus."""
