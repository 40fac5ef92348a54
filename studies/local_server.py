"""A language model on this machine, behind `transformers serve`."""

import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

PORT = 8731  # replies are cached by address, so it stays the same


@contextmanager
def serving(model: str) -> Iterator[str]:
    """Yield the server's address once it listens."""
    command = [str(Path(sys.executable).with_name("transformers")), "serve", model]
    command += ["--device=cpu", "--dtype=float32", "--host=127.0.0.1", f"--port={PORT}"]
    with subprocess.Popen([*command, "--log-level=error"], stdout=subprocess.DEVNULL) as server:
        try:
            while not _listens():
                if server.poll() is not None:
                    raise RuntimeError("the server stopped before it listened")
                time.sleep(0.5)
            yield f"http://127.0.0.1:{PORT}/v1"
        finally:
            server.kill()


def _listens() -> bool:
    with suppress(OSError), socket.create_connection(("127.0.0.1", PORT)):
        return True
    return False
