"""The one exception that users are meant to see."""


class ShortscoreError(Exception):
    """Bad input, or something missing. The message names the cause and the cure."""
