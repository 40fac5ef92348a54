"""Lets in only whoever has the token, from our own address, and locks down every response."""

import secrets
from urllib.parse import urlsplit

from starlette.datastructures import URL, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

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
