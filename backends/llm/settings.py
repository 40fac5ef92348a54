"""What follows `llm:` in a backend's name, where answers go, and the key that goes with them."""

import ipaddress
import os
import re
from dataclasses import dataclass, field
from typing import Annotated
from urllib.parse import urlsplit

import msgspec

from ...support.messages import ShortscoreError
from ...support.registry import parse_options

EXAMPLE = "llm:llama3:8b,max_requests=20000"

Positive = Annotated[int, msgspec.Meta(ge=1)]
Count = Annotated[int, msgspec.Meta(ge=0)]


class LlmSettings(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    model: str
    url: str = ""
    key_variable: Annotated[str, msgspec.Meta(pattern="^[A-Z_][A-Z0-9_]*$")] = ""
    max_requests: Count = 5000
    template: str = ""
    example_characters: Count = 8000
    max_tokens: Positive | None = None
    reasoning: bool = False
    concurrency: Annotated[int, msgspec.Meta(ge=1, le=256)] = 4
    timeout: Annotated[float, msgspec.Meta(gt=0, le=86_400)] = 120
    retries: Count = 6

    @property
    def parameters(self) -> dict[str, object]:
        """What every request holds besides its prompt."""
        if self.reasoning:  # OpenAI's reasoning models refuse `max_tokens` and any temperature
            return {"model": self.model, "max_completion_tokens": self.max_tokens or 4096}
        return {"model": self.model, "max_tokens": self.max_tokens or 32, "temperature": 0}


def read_settings(specification: str, url: str) -> LlmSettings:
    """No message repeats a value, which might be a key typed in the wrong place."""
    model, _, options = map(str.strip, specification.partition(","))
    if not model or "=" in model:
        raise ShortscoreError(f"Name the model after llm:, and then any options, as in {EXAMPLE}.")
    given = {"url": url}
    for name, value in parse_options(options).items():
        if name not in LlmSettings.__struct_fields__[1:]:
            known = ", ".join(LlmSettings.__struct_fields__[1:])
            unknown = (
                "only options written as name=value" if value is None else f"no option '{name}'"
            )
            raise ShortscoreError(f"'llm' has {unknown}. Its options: {known}.")
        given[name] = "true" if value is None else value
    try:
        return msgspec.convert({**given, "model": model}, LlmSettings, strict=False)
    except msgspec.ValidationError as error:
        cause = str(error).replace("`$.", "`")
        raise ShortscoreError(
            f"An option of 'llm' is wrong: {cause}. Write as in {EXAMPLE}."
        ) from None


KEY_VARIABLE = "SHORTSCORE_LLM_KEY"
URL_EXAMPLE = "http://localhost:8000/v1"
SHORTEST_SECRET = 8  # local servers take placeholders such as "x", which any reply may hold


@dataclass(frozen=True)
class Destination:
    url: str
    is_local: bool
    key_variable: str
    key: str = field(repr=False)

    def without_key(self, text: str) -> str:
        return text.replace(self.key, "[key]") if len(self.key) >= SHORTEST_SECRET else text


def destination_of(settings: LlmSettings) -> Destination:
    url = settings.url.strip().rstrip("/").removesuffix("/chat/completions")
    if not url:
        raise ShortscoreError(
            "A language model has no default address. Say where the answers may be sent, as in "
            f"--llm-url {URL_EXAMPLE} (llm_url in Python)."
        )
    variable = settings.key_variable or KEY_VARIABLE
    found = Destination(url, _is_local(_host(url)), variable, os.environ.get(variable, "").strip())
    if re.search("[@?#]", url) or found.without_key(url) != url:
        raise ShortscoreError(
            "The language model's address is printed and recorded, so it may hold no key, password "
            f"or query. Give the plain address, and put the key in the variable {KEY_VARIABLE}."
        )
    if settings.key_variable and not found.key:
        raise ShortscoreError("The variable that key_variable names is not set. Put the key in it.")
    if not re.fullmatch("[!-~]*", found.key):
        raise ShortscoreError(f"{variable} holds a space or an odd character. Copy the key again.")
    if found.key and not (
        found.is_local or url.lower().startswith("https") or settings.key_variable
    ):
        raise ShortscoreError(
            f"The key in {variable} would travel unencrypted to {url}. Use https, or unset the "
            f"variable, or allow it with the option key_variable={variable}."
        )
    return found


def _host(url: str) -> str:
    try:
        parts = urlsplit(url)
        is_plain = url.isprintable() and " " not in url
        if is_plain and parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts.hostname
    except ValueError:
        pass
    raise ShortscoreError(
        f"The language model's address is not valid. Write it as in {URL_EXAMPLE}."
    )


def _is_local(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified  # servers print 0.0.0.0 as their address
