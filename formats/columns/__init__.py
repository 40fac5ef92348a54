"""What a table's columns mean: their usual names, which is which, and the scores in them."""
