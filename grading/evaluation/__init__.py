"""The agreement of two columns of scores."""
