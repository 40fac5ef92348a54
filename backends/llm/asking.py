"""Many prompts at a time, each asked once and kept on disk as soon as its reply is here."""

import hashlib
import json
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from itertools import count
from threading import Event

import msgspec
from filelock import FileLock

from ...support.content_cache import cached
from ...support.errors import StopRun
from ...support.files import cache_folder
from ...support.notes import note
from .client import Client, PromptRefused
from .destination import Destination
from .replies import Reply
from .settings import Settings

CACHE = "llm-replies-1"


class Asker:
    def __init__(self, destination: Destination, settings: Settings) -> None:
        self._client, self._settings = Client(destination, settings), settings
        self._asked_of = json.dumps([destination.url, settings.parameters])
        self._requests = count(1)
        self._has_noted_refusals = False

    def replies(self, prompts: Sequence[str]) -> dict[str, Reply]:
        """The reply to each distinct prompt, but for those that the server will not take."""
        stopped, replies, refusal = Event(), {}, None
        with ThreadPoolExecutor(self._settings.concurrency) as threads:
            try:
                asked = {threads.submit(self._reply, p, stopped): p for p in dict.fromkeys(prompts)}
                for future in as_completed(asked):
                    try:
                        if reply := future.result():
                            replies[asked[future]] = reply
                    except PromptRefused as error:
                        refusal = error
            finally:  # after a failure or Ctrl-C, only what is under way is finished and kept
                stopped.set()
        cure = "If the prompts are too long for the model, lower the option example_characters."
        if refusal and not replies:
            raise StopRun(f"{refusal}. {cure}")
        if refusal and not self._has_noted_refusals:
            self._has_noted_refusals = True
            note(f"Some prompts were refused, and their answers are unscored. {refusal}. {cure}")
        return replies

    def _reply(self, prompt: str, stopped: Event) -> Reply | None:
        def ask(_: list[str]) -> Iterator[bytes]:
            if next(self._requests) > (cap := self._settings.max_requests):
                raise StopRun(f"The cap of {cap:,} requests is reached. Raise max_requests.")
            yield msgspec.json.encode(self._client.ask(prompt, stopped))

        if stopped.is_set():
            return None
        key = self._asked_of + prompt
        lock = hashlib.sha256(key.encode(errors="surrogatepass")).hexdigest()[:3]
        try:
            with FileLock(cache_folder("llm-locks") / lock):  # another worker may be asking this
                ((_, reply),) = cached(CACHE, [key], ask)
        except CancelledError:
            return None
        except StopRun:
            stopped.set()
            raise
        return msgspec.json.decode(reply, type=Reply)
