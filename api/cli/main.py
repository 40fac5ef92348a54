"""The command line: each command is a public function, and its result shows itself."""

import json
import os
import sys
import warnings
from collections.abc import Callable, Sequence
from typing import NoReturn

from cyclopts import App, CycloptsError, Parameter

from ...support import notes
from ...support.errors import ShortscoreError
from ..compare import compare
from ..curve import curve
from ..demo import demo
from ..evaluate import evaluate
from ..export import export
from ..listing import available
from ..plan import plan
from ..report import report
from ..reproduce import reproduce
from ..score import score
from ..select import select
from ..train import train

BAD_INPUT, INTERRUPTED = 2, 130
WITH_JSON = ("plan", "train", "score", "evaluate")
COMMANDS: dict[str, Callable[..., object]] = {
    "plan": plan,
    "select": select,
    "train": train,
    "score": score,
    "evaluate": evaluate,
    "demo": demo,
    "reproduce": reproduce,
    "curve": curve,
    "compare": compare,
    "report": report,
    "export": export,
    "list": available,
}


def main() -> NoReturn:
    sys.exit(run(sys.argv[1:]))


def run(arguments: Sequence[str]) -> int:
    """Carry out one command, and return its exit status."""
    app = App(
        name="shortscore",
        help="How many short answers must be graded, and which?",
        help_format="plaintext",
        default_parameter=Parameter(negative=(), show_default=False),
    )
    for position, (name, function) in enumerate(COMMANDS.items()):
        epilogue = "With --json, the result is printed as JSON." if name in WITH_JSON else None
        app.command(function, name=name, sort_key=position, help_epilogue=epilogue)
    as_json = "--json" in arguments and arguments[0] in WITH_JSON
    arguments = [argument for argument in arguments if not as_json or argument != "--json"]
    warnings.filterwarnings("ignore", module="joblib")  # it remarks on every interrupted run
    shown = notes.shown.set(True)
    try:
        command, bound, _ = app.parse_args(arguments, exit_on_error=False, print_error=False)
        result = command(*bound.args, **bound.kwargs)
        if result is None:
            return 0
        if as_json:
            print(json.dumps(result.as_dict(), indent=1, allow_nan=False))
            return 0
        from rich.console import Console

        return int(result.show(Console(markup=False, highlight=False, emoji=False)))
    except CycloptsError as error:
        return _fail(f"{error} See --help.")
    except ShortscoreError as error:
        return _fail(str(error))
    except BrokenPipeError:  # whoever reads the output, such as `head`, has seen enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        return _fail(
            f"{where}{error.strerror or error}. Mend that, and run the same command again."
        )
    except KeyboardInterrupt:
        print("Interrupted. Nothing is lost: run the same command again.", file=sys.stderr)
        return INTERRUPTED
    finally:
        notes.shown.reset(shown)


def _fail(message: str) -> int:
    print(f"shortscore: {message}", file=sys.stderr)
    return BAD_INPUT
