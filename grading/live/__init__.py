"""A class being graded now: what to read next, while each question's model keeps up."""

from .cards import Card, Close
from .contradictions import Contradiction
from .desk import Desk
from .differences import Span
from .standing import Standing

__all__ = ["Card", "Close", "Contradiction", "Desk", "Span", "Standing"]
