"""One file for each quiz system whose exports are read, and the catalog of them."""
