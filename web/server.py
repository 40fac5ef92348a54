"""Listens on this machine only, under an address that holds a fresh token."""

import os
import secrets
import socket

import uvicorn
from starlette.applications import Starlette

from ..support.errors import ShortscoreError
from .guards import Guard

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
