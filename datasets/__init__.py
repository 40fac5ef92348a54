"""Answers and scores in: the corpora, the bundled sample and users' files."""
