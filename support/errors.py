"""The exceptions that users are meant to see."""


class ShortscoreError(Exception):
    """Bad input, or something missing. The message names the cause and the cure."""


class StopRun(ShortscoreError):
    """Raised in a fit where every later fit would fail too. Other errors fail that fit alone."""
