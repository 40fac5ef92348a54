"""Users' files, read and written.

A file becomes cells in `tables/`. `columns/` and `quiz_systems/` say what its columns mean, and
`answers/` turns it into questions with their grades. `gradebooks/` fills totals into a download.
"""
