"""A file of answers, read as questions with their grades. Start at `reading.py`."""
