"""The one search, for students and for answers."""

import re
import unicodedata
from collections.abc import Callable

from ..students import Student

APOSTROPHES = re.compile("['`\u00b4\u02bb\u02bc\u2018\u2019]")
BETWEEN_WORDS = re.compile(r"\s+|,(?!\d)|(?<!\d),")  # "Surname, Given" is two words, and 1,5 one


def plain(text: str) -> str:
    """Without case, accents or apostrophes."""
    letters = unicodedata.normalize("NFKD", APOSTROPHES.sub("", text).casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def searching_for(typed: str) -> Callable[[str], bool]:
    """Tells whether a text has every word that was typed."""
    words = [word for word in BETWEEN_WORDS.split(plain(typed)) if word]
    return lambda text: not words or all(map(plain(text).__contains__, words))


def about(student: Student) -> str:
    return " ".join([student.name, *student.identifiers.values()])
