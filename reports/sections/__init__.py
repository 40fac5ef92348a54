"""The parts of a report: each words and lays out what the harness computed."""
