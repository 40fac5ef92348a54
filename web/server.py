"""Listens on this machine only, lets in only whoever has a token, and locks down responses."""

import os
import secrets
import socket
import time
from collections.abc import Callable
from math import inf
from urllib.parse import urlsplit

import uvicorn
from starlette.applications import Starlette
from starlette.datastructures import URL, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..support.messages import ShortscoreError

MAX_BODY_BYTES = 10_000_000  # an upload raises this for itself, as request.state.body_limit
HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "strict-origin",  # no-referrer would make our own forms' Origin null
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
NO_TOKEN = (
    "This page is private, and each of its addresses works only once. Go to the window in which "
    "shortscore is running, and open the last address that it printed."
)
RESTARTED = (
    "shortscore was restarted, and its address has changed. Every grade that was confirmed is "
    "safe. Open the last address that it printed."
)
BRIEF_SECONDS = 120  # for a browser to start
FROM_ELSEWHERE = "This request came from another site, so it was refused."


class Tokens:
    """Each lets one browser in, once. One of them is always left, for whoever sees it printed."""

    def __init__(self) -> None:
        self._ends: dict[str, float] = {}
        self.printed = self._new(inf)
        self.on_renewal: Callable[[], object] = lambda: None

    def brief(self) -> str:
        """For where others may see it, as in a browser's command line."""
        return self._new(time.monotonic() + BRIEF_SECONDS)

    def spend(self, given: str | None) -> bool:
        found = next((token for token in list(self._ends) if _is_same(given, token)), None)
        if found == self.printed:
            self.printed = self._new(inf)
            self.on_renewal()
        return found is not None and time.monotonic() < self._ends.pop(found)

    def _new(self, end: float) -> str:
        self._ends[token := secrets.token_urlsafe(32)] = end
        return token


def _is_same(given: str | None, secret: str) -> bool:
    return secrets.compare_digest((given or "").encode(errors="replace"), secret.encode())


class Guard:
    def __init__(self, app: ASGIApp, port: int, tokens: Tokens) -> None:
        self.app, self.tokens = app, tokens
        self.secret = secrets.token_urlsafe(32)  # the cookie's, which is in no address
        suffix = "" if port == 80 else f":{port}"
        self.hosts = (f"127.0.0.1{suffix}", f"localhost{suffix}")
        self.cookie = f"shortscore-{port}"  # browsers share cookies among a host's ports

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        has_cookie = _is_same(request.cookies.get(self.cookie), self.secret)
        refusal = self._refusal(request, has_cookie)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                if not refusal and not has_cookie:
                    self._hand_over_cookie(headers)
            await send(message)

        app = _refused(request, refusal) if refusal else self.app
        await app(scope, _limited(scope, receive), send_guarded)

    def _refusal(self, request: Request, has_cookie: bool) -> str | None:
        host = request.headers.get("host")
        if host not in self.hosts:  # a site that points its own name at this machine
            return FROM_ELSEWHERE
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return FROM_ELSEWHERE
        if self.tokens.spend(request.query_params.get("token")):
            return None
        if not has_cookie:
            return NO_TOKEN
        # A page on another port is the "same site", so the browser lends it our cookie.
        is_ours = request.headers.get("sec-fetch-site", "none") in ("none", "same-origin")
        return None if is_ours else FROM_ELSEWHERE

    def _hand_over_cookie(self, headers: MutableHeaders) -> None:
        cookie = f"{self.cookie}={self.secret}; Path=/; HttpOnly; SameSite=Strict"
        headers.append("Set-Cookie", cookie)
        # After a link from elsewhere, a browser holds the cookie back until a page has loaded.
        if (location := headers.get("location")) and not urlsplit(location).netloc:
            headers["location"] = str(URL(location).include_query_params(token=self.tokens.brief()))


def wants_page(request: Request) -> bool:
    return "text/html" in request.headers.get("accept", "")


def _refused(request: Request, message: str) -> Response:
    if wants_page(request):  # plain, since even the style sheet needs the token
        return PlainTextResponse(message, 403)
    return JSONResponse({"error": message}, 403)


def _limited(scope: Scope, receive: Receive) -> Receive:
    received = 0

    async def receive_within_limit() -> Message:
        nonlocal received
        message = await receive()
        received += len(message.get("body", b""))
        if received > (limit := scope["state"].get("body_limit", MAX_BODY_BYTES)):
            raise HTTPException(413, f"That is more than the limit of {limit:,} bytes.")
        return message

    scope.setdefault("state", {})
    return receive_within_limit


LOOPBACK = "127.0.0.1"


class Server:
    """It listens from the moment that it is made, and answers once it runs."""

    def __init__(self, port: int = 0) -> None:
        if not 0 <= port <= 65535:
            raise ShortscoreError("--port is a number from 1 to 65535.")
        try:
            self.socket = socket.create_server((LOOPBACK, port))
        except OSError as error:
            raise ShortscoreError(
                f"Port {port} cannot be used: {os.strerror(error.errno or 0)}. "
                "Give another --port, or leave it out to get a free one."
            ) from None
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # or replies wait 40 ms
        self.port: int = self.socket.getsockname()[1]
        self.tokens = Tokens()
        self.origin = f"http://{LOOPBACK}:{self.port}"

    def address(self, token: str | None = None) -> str:
        """With that token, or else with the one to print."""
        return f"{self.origin}/?token={token or self.tokens.printed}"

    def serving(self, app: Starlette) -> uvicorn.Server:
        """Start it with `.run([server.socket])`."""
        config = uvicorn.Config(
            Guard(app, self.port, self.tokens),
            access_log=False,  # it would hold the token
            log_config=None,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=2,
        )
        return uvicorn.Server(config)
