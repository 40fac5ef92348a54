"""Questions, scales and corpora: the nouns that every other folder shares."""
