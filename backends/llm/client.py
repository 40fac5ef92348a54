"""One request to the server. The `openai` client does the retries, and obeys Retry-After."""

import re
from concurrent.futures import CancelledError
from contextvars import ContextVar
from threading import Event
from typing import Any

import httpx2
import msgspec
import openai

from ...support.errors import StopRun
from ...support.wording import shortened
from .destination import Destination
from .replies import Reply
from .settings import Settings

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
    def __init__(self, destination: Destination, settings: Settings) -> None:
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
