"""The application, and how a function becomes one of its commands."""

import sys
import warnings
from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any

from typer import Exit, Option, Typer

from .. import __version__
from ..core.errors import XominoError
from . import console
from .options import with_groups
from .session import FAILED, INTERRUPTED, LIMITED, Session, say

app = Typer(
    help="Proved, checked answers to flip games, tilings and exact covers. Try: xomino solve problems/flip",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def command(function: Callable[..., int]) -> Callable[..., int]:
    """Registers a function that returns its exit status, and turns what it raises into a message."""
    flat = with_groups(function)

    @wraps(flat)
    def guarded(**given: Any) -> None:
        warnings.showwarning = lambda message, *_, **__: say("warning", str(message))
        try:
            status = flat(**given)
            sys.stdout.flush()
        except XominoError as error:
            session = Session()
            session.report_unanswered(error)
            status = session.status
        except KeyboardInterrupt:
            status = INTERRUPTED
        except MemoryError:
            say("error", "there is not enough memory")
            status = LIMITED
        except OSError as error:
            if console.has_lost_its_reader(error):
                console.discard_output()
                status = 0
            else:
                say("error", f"standard output: {error}" if console.drop_unwritable_output() else str(error))
                status = FAILED
        raise Exit(status)

    app.command()(guarded)
    return function


def _print_version(is_asked: bool) -> None:
    if is_asked:
        print(f"xomino {__version__}")
        raise Exit


@app.callback()
def _root(
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Typer takes the flags that come before any command from this function's parameters."""
