"""Users' files: `tables/` turns bytes into cells and back, and the rest cells into questions."""
