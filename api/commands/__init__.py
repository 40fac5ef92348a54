"""One file per command: a typed function, and its command-line form."""
