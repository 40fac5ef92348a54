import webbrowser
from contextlib import suppress
from pathlib import Path
from threading import Thread
from typing import TYPE_CHECKING, Unpack

from ..support.messages import keeping_notes, status
from . import arguments
from .calls import command

if TYPE_CHECKING:
    from ..grading.store.project import Project
    from ..web.server import Server


@command
def grade(
    file: arguments.File | None = None,
    /,
    *,
    port: int | None = None,
    no_browser: bool = False,
    **reading: Unpack[arguments.ClassFlags],
) -> None:
    """Grade a class in the browser, from quiz export to gradebook. Ctrl-C ends it.

    Args:
        file: The answers, or a project. The grades are kept beside it, in NAME.shortscore. Without
            it, the page offers to open a file, to resume a project, or to try a sample.
        port: The port to listen on, on this machine only. Default: a free one.
        no_browser: Only print the page's address.
    """
    from ..formats.answers.reading import ReadOptions
    from ..web.opening import clear_leftovers, project_for
    from ..web.server import Server

    options = ReadOptions.of(reading)
    clear_leftovers(Path.cwd())
    server = Server(port or 0)
    with server.socket:
        with keeping_notes() as notes:
            project = project_for(Path(file), options) if file else None
        with suppress(KeyboardInterrupt):
            print(server.address(), flush=True)
            status("The page is at the address above. Leave this running; Ctrl-C ends it.")
            server.tokens.on_renewal = lambda: _print_next_address(server)
            if not no_browser:  # in a thread, since some browsers do not return until closed
                address = server.address(server.tokens.brief())
                Thread(target=webbrowser.open, args=(address,), daemon=True).start()
            _serve(server, project, notes)
    status("Stopped. Every grade is saved: run the same command to go on.")


def _print_next_address(server: "Server") -> None:
    status("An address works once. To open the page again, or in another browser, use this one:")
    with suppress(OSError):  # a script may have read the first address, and no more
        print(server.address(), flush=True)


def _serve(server: "Server", project: "Project | None", notes: list[str]) -> None:
    """These imports are slow, and the browser starts meanwhile."""
    from ..web.app import create_app
    from ..web.context import Workspace

    app = create_app(Workspace(project, notes) if project else None, Path.cwd())
    try:
        server.serving(app).run([server.socket])
    finally:
        if app.state.workspace:
            app.state.workspace.close()
