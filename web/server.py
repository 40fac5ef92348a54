"""Listens on this machine only, lets in only whoever has the token, and locks down responses."""

import os
import secrets
import socket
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
    "This page is private. Open the whole address that `shortscore grade` printed when it last "
    "started, with the token at its end."
)
FROM_ELSEWHERE = "This request came from another site, so it was refused."


class Guard:
    def __init__(self, app: ASGIApp, port: int, token: str) -> None:
        self.app, self.token = app, token
        suffix = "" if port == 80 else f":{port}"
        self.hosts = (f"127.0.0.1{suffix}", f"localhost{suffix}")
        self.cookie = f"shortscore-{port}"  # browsers share cookies among a host's ports

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        has_token = self._is_token(request.query_params.get("token"))
        has_cookie = self._is_token(request.cookies.get(self.cookie))
        refusal = self._refusal(request, has_token, has_cookie)

        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                if not refusal and not has_cookie:
                    self._hand_over_token(headers)
            await send(message)

        app = _refused(request, refusal) if refusal else self.app
        await app(scope, _limited(scope, receive), send_guarded)

    def _is_token(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(errors="replace"), self.token.encode())

    def _refusal(self, request: Request, has_token: bool, has_cookie: bool) -> str | None:
        host = request.headers.get("host")
        if host not in self.hosts:  # a site that points its own name at this machine
            return FROM_ELSEWHERE
        if request.headers.get("origin", f"http://{host}") != f"http://{host}":
            return FROM_ELSEWHERE
        if has_token:
            return None
        if not has_cookie:
            return NO_TOKEN
        # A page on another port is the "same site", so the browser lends it our cookie.
        is_ours = request.headers.get("sec-fetch-site", "none") in ("none", "same-origin")
        return None if is_ours else FROM_ELSEWHERE

    def _hand_over_token(self, headers: MutableHeaders) -> None:
        cookie = f"{self.cookie}={self.token}; Path=/; HttpOnly; SameSite=Strict"
        headers.append("Set-Cookie", cookie)
        # After a link from elsewhere, a browser holds the cookie back until a page has loaded.
        if (location := headers.get("location")) and not urlsplit(location).netloc:
            headers["location"] = str(URL(location).include_query_params(token=self.token))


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
        self.token = secrets.token_urlsafe(32)
        self.origin = f"http://{LOOPBACK}:{self.port}"
        self.address = f"{self.origin}/?token={self.token}"

    def serving(self, app: Starlette) -> uvicorn.Server:
        """Start it with `.run([server.socket])`."""
        config = uvicorn.Config(
            Guard(app, self.port, self.token),
            access_log=False,  # it would hold the token
            log_config=None,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=2,
        )
        return uvicorn.Server(config)
