"""A class's answers, its set-up and every grade given, in one SQLite file."""
