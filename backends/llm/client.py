"""Asking a server: each prompt once, many at a time, with every reply kept on disk."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from contextlib import ExitStack, suppress
from contextvars import ContextVar
from itertools import count
from threading import Event
from typing import Any

import httpx2
import msgspec
import openai
from filelock import FileLock

from ...support.content_cache import cached
from ...support.files import cache_folder
from ...support.messages import StopRun, note, shortened
from .prompts import Reply
from .settings import Destination, LlmSettings

_HEADERS = {"host", "accept", "accept-encoding", "content-length", "content-type", "user-agent"}
_ABOUT_ONE_PROMPT = re.compile(
    r"context.(length|size|window)|too long|max_model_len|content.(filter|policy)", re.IGNORECASE
)
_stopped: ContextVar[Event] = ContextVar("stopped")


class PromptRefused(Exception):
    """The server works, but will not take this prompt."""


class _Message(msgspec.Struct):
    content: str | None = None


class _Choice(msgspec.Struct):
    message: _Message
    finish_reason: str | None = None


class _Usage(msgspec.Struct):
    total_tokens: int | None = None


class _Completion(msgspec.Struct):
    choices: list[_Choice]
    usage: _Usage | None = None


class _Connection(httpx2.Client):
    """Goes to the named address alone, and carries nothing from the OPENAI_* variables."""

    def __init__(self, destination: Destination) -> None:
        # A proxy would take answers off the machine that were meant to stay on it.
        super().__init__(follow_redirects=False, trust_env=not destination.is_local)
        self._destination, self._was_reached = destination, False

    def send(self, request: httpx2.Request, **options: Any) -> httpx2.Response:
        if _stopped.get().is_set():
            raise CancelledError
        for name in set(request.headers) - _HEADERS:
            del request.headers[name]
        if self._destination.key:
            request.headers["Authorization"] = f"Bearer {self._destination.key}"
        try:
            response = super().send(request, **options)
        except (httpx2.ConnectError, httpx2.ConnectTimeout) as error:
            if self._was_reached:
                raise
            raise StopRun(  # more likely a wrong address than a passing fault, so no retries
                f"No server answers at {self._destination.url} ({error}). "
                "Start it, or mend --llm-url."
            ) from None
        self._was_reached = True
        return response


class Client:
    def __init__(self, destination: Destination, settings: LlmSettings) -> None:
        self._destination, self._settings = destination, settings
        self._openai = openai.OpenAI(
            base_url=destination.url,
            api_key="set by the connection",
            timeout=httpx2.Timeout(settings.timeout, connect=min(settings.timeout, 10)),
            max_retries=settings.retries,
            http_client=_Connection(destination),
        )

    def ask(self, prompt: str, stopped: Event) -> Reply:
        """Once `stopped` is set, nothing more is sent, not even a retry."""
        _stopped.set(stopped)
        body = {**self._settings.parameters, "messages": [{"role": "user", "content": prompt}]}
        try:
            sent = self._openai.post("/chat/completions", body=body, cast_to=bytes)
            completion = msgspec.json.decode(sent, type=_Completion)
            choice = completion.choices[0]
        except (openai.APIError, msgspec.DecodeError, IndexError) as error:
            problem = self._problem(error)
        else:
            text = self._destination.without_key(choice.message.content or "")
            tokens = completion.usage.total_tokens if completion.usage else None
            return Reply(text, choice.finish_reason == "length", tokens)
        raise problem  # outside the handler, so that no traceback holds the server's own words

    def _problem(self, error: Exception) -> Exception:
        server, settings = f"The server at {self._destination.url}", self._settings
        again = "The replies so far are kept: run the same command again"
        if isinstance(error, openai.APITimeoutError):
            return StopRun(
                f"{server} gave no reply in {settings.timeout:g} seconds. {again}, or raise the "
                "option timeout, or lower concurrency."
            )
        if isinstance(error, openai.APIConnectionError):
            return StopRun(f"{server} keeps dropping the connection. {again} once it is up.")
        if not isinstance(error, openai.APIStatusError):
            return StopRun(f"{server} sent no chat completion. Check --llm-url: most end in /v1.")
        status = error.status_code
        if status in (401, 403):  # its words are left out, since they may quote part of the key
            return StopRun(
                f"{server} refused access ({status}). Put a key for this server and model in the "
                f"variable {self._destination.key_variable}."
            )
        if status < 400:
            return StopRun(f"{server} redirects elsewhere. Give --llm-url the final address.")
        words = self._destination.without_key(error.response.text)
        said = f"{server} said ({status}): {shortened(words, 300)}"
        if status == 413 or (status in (400, 422) and _ABOUT_ONE_PROMPT.search(words)):
            return PromptRefused(said)
        if status in (408, 409, 429) or status >= 500:
            return StopRun(f"{said}. {again} later.")
        return StopRun(
            f"{said}. Check the model's name ({settings.model}), its options, and --llm-url: "
            "most addresses end in /v1."
        )


CACHE = "llm-replies-1"


class Asker:
    def __init__(self, destination: Destination, settings: LlmSettings) -> None:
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
            with ExitStack() as held:  # another worker may be asking this
                with suppress(OSError):  # a read-only cache can take no lock
                    held.enter_context(FileLock(cache_folder("llm-locks") / lock))
                ((_, reply),) = cached(CACHE, [key], ask)
        except CancelledError:
            return None
        except StopRun:
            stopped.set()
            raise
        return msgspec.json.decode(reply, type=Reply)
