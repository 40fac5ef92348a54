"""What must be known of a system's gradebook to fill it in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

Row = Sequence[str]


@dataclass(frozen=True)
class GradeColumn:
    name: str  # the whole header
    title: str  # without what the system adds to it
    position: int
    points_possible: float | None = None
    shown_as: str = ""  # "letters" and the like, where the column does not show points
    comments: int | None = None
    comment_format: int | None = None


@dataclass(frozen=True)
class GradebookSystem:
    title: str
    # Given the header and the rows; finds nothing in any other system's file.
    find_columns: Callable[[Row, Sequence[Row]], list[GradeColumn]]
    how_to_upload: Sequence[str]  # step by step
    how_to_get_comments: str
    is_student: Callable[[Row], bool] = lambda row: True
    is_locked: Callable[[Row, Row, GradeColumn], bool] = lambda header, row, column: False
    separators: str = ",;\t"  # those that its import reads
    keeps_to_range: bool = False  # it takes no grade below 0 or above the points possible
