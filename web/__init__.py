"""The grading page: a local server, and a thin caller of `grading`."""
