"""The command line: a thin caller of the functions in `api`."""
