"""Where answers go, and the key that goes with them."""

import ipaddress
import os
import re
from dataclasses import dataclass, field
from urllib.parse import urlsplit

from ...support.errors import ShortscoreError
from .settings import Settings

KEY_VARIABLE = "SHORTSCORE_LLM_KEY"
EXAMPLE = "http://localhost:8000/v1"
SHORTEST_SECRET = 8  # local servers take placeholders such as "x", which any reply may hold


@dataclass(frozen=True)
class Destination:
    url: str
    is_local: bool
    key_variable: str
    key: str = field(repr=False)

    def without_key(self, text: str) -> str:
        return text.replace(self.key, "[key]") if len(self.key) >= SHORTEST_SECRET else text


def destination_of(settings: Settings) -> Destination:
    url = settings.url.strip().rstrip("/").removesuffix("/chat/completions")
    if not url:
        raise ShortscoreError(
            "A language model has no default address. Say where the answers may be sent, as in "
            f"--llm-url {EXAMPLE} (llm_url in Python)."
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
    raise ShortscoreError(f"The language model's address is not valid. Write it as in {EXAMPLE}.")


def _is_local(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host == "localhost"
    return address.is_loopback or address.is_unspecified  # servers print 0.0.0.0 as their address
