"""The one console that commands print to."""

from collections.abc import Iterable

from rich.console import Console, ConsoleOptions, RenderableType
from rich.segment import Segment

from .messages import discard, printable


class Terminal(Console):
    """Prints users' text as text: no markup, and no character that a terminal would obey."""

    def __init__(self, *, stderr: bool = False) -> None:
        super().__init__(stderr=stderr, markup=False, highlight=False, emoji=False)

    def render(
        self, renderable: RenderableType, options: ConsoleOptions | None = None
    ) -> Iterable[Segment]:
        for segment in super().render(renderable, options):
            # They were measured as having no width, so a sign in their place would not fit.
            text = segment.text if segment.control else printable(segment.text, stand_in="")
            yield Segment(text, segment.style, segment.control)

    def on_broken_pipe(self) -> None:
        """The reader has left, as `head` does. That changes neither the work nor its status."""
        self.quiet = True
        discard(self.file)
