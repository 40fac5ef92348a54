"""The third protocol: a class is graded in rounds, and the rest is left to a backend."""
