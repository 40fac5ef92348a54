"""A report as HTML, in the terminal, and as files of tables and figures."""
