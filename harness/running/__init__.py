"""Running fits, and storing them in a run folder."""
