"""shortscore's own scorer, whole: what `score` and the page run, and the harness measures."""
