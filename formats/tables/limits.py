"""How large a user's file may be. Past these, it is refused before any work starts.

They are set so that a file within them is read in 6 GB of memory.
"""

from ...support.messages import ShortscoreError

MAX_FILE_BYTES = 200_000_000
MAX_UNPACKED_BYTES = 500_000_000
MAX_ROWS = 2_000_000
MAX_CELLS = 20_000_000
MAX_ANSWER_CHARACTERS = 20_000
CURE = "Split it, for example by question, and leave out what is not needed."
TOO_LARGE = f"is too large for this computer's memory. {CURE}"
MAX_CELL_CHARACTERS = 32_767  # Excel's own


def check_size(name: object, found: int, limit: int, unit: str) -> None:
    if found > limit:
        raise ShortscoreError(f"{name} has more than {limit:,} {unit}, which is the limit. {CURE}")
