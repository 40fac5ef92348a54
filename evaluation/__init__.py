"""Every measure of agreement, once: for the harness, `evaluate` and grading alike."""
