"""One thread that fits the questions' models, the open question's first."""

import sys
import threading
import time

from threadpoolctl import ThreadpoolController

from ...scorer.model import QuestionModel
from ...support.errors import ShortscoreError
from .answers import Progress
from .outlook import Outlook, look_ahead

IDLE_SECONDS = 2.0  # without a card being asked for, before another question gets its turn
SWITCH_SECONDS = 0.0005  # a request waits this long for the interpreter after each read or write
KEPT_MODELS = 20
# Found once: looking for them while another thread imports a library can lock both for good.
_THREAD_POOLS = ThreadpoolController()


class Background:
    """It never touches the project: each request brings the grades to fit."""

    def __init__(self) -> None:
        self._changed = threading.Condition()
        self._outlooks: dict[int, Outlook] = {}
        self._models: dict[int, QuestionModel | None] = {}  # the latest last
        self._wanted: dict[int, Progress] = {}
        self._awaited: list[int] = []
        self._open, self._busy_until, self._is_closed = -1, 0.0, False
        threading.Thread(target=self._work, name="shortscore models", daemon=True).start()

    def outlook(self, number: int, progress: Progress, *, is_open: bool = False) -> Outlook:
        """The latest, at once. A fresher one is ordered if it is behind."""
        with self._changed:
            if is_open:
                self._open, self._busy_until = number, time.monotonic() + IDLE_SECONDS
                self._changed.notify_all()
            latest = self._outlooks.get(number)
            if not latest and number not in self._wanted:  # a first card is probably on its way
                self._busy_until = time.monotonic() + IDLE_SECONDS
            if not latest or latest.progress.moment < progress.moment:
                self._want(number, progress)
            if latest and latest.progress.answers is progress.answers:
                return latest
            return Outlook(Progress(progress.answers, progress.question))

    def wait(
        self, number: int, progress: Progress, *, for_model: bool = False
    ) -> QuestionModel | None:
        """Until a fit has seen these grades, or later ones."""
        with self._changed:
            self._awaited.append(number)
            self._changed.notify_all()
            while not self._is_closed and not (
                (latest := self._outlooks.get(number))
                and latest.progress.moment >= progress.moment
                and (number in self._models or not for_model)
            ):
                self._want(number, progress)
                self._changed.wait()
            self._awaited.remove(number)
            return self._models.get(number)

    def close(self) -> None:
        with self._changed:
            self._is_closed = True
            self._changed.notify_all()

    def _want(self, number: int, progress: Progress) -> None:
        """Requests may overtake each other, and the latest grades win."""
        latest = self._outlooks[number].progress if number in self._outlooks else progress
        newest = max(progress, latest, self._wanted.get(number, progress), key=lambda p: p.moment)
        if self._wanted.get(number) is not newest:
            self._wanted[number] = newest
            self._changed.notify_all()

    def _work(self) -> None:
        sys.setswitchinterval(SWITCH_SECONDS)
        while job := self._next_job():
            number, progress = job
            try:
                with _THREAD_POOLS.limit(limits=1):
                    outlook, model = look_ahead(progress)
            except Exception as error:  # whatever it is, a person can still grade
                cause = str(error) if isinstance(error, ShortscoreError) else repr(error)
                outlook, model = Outlook(progress, failure=cause), None
            with self._changed:
                self._outlooks[number] = outlook
                self._models.pop(number, None)
                self._models[number] = model
                if len(self._models) > KEPT_MODELS:
                    del self._models[next(iter(self._models))]
                if self._wanted[number].moment <= progress.moment:
                    del self._wanted[number]
                self._changed.notify_all()

    def _next_job(self) -> tuple[int, Progress] | None:
        with self._changed:
            while not self._is_closed:
                pause = self._busy_until - time.monotonic()
                for number in (*self._awaited, self._open, *(self._wanted if pause <= 0 else ())):
                    if number in self._wanted:
                        return number, self._wanted[number]
                self._changed.wait(pause if self._wanted else None)
            return None
