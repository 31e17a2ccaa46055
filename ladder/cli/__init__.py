"""The `escalera` command."""

import io
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from engine import UnknownGame
from engine.faults import GameFault
from ladder.cli.terminal import INTERRUPTED, Failure, Unusable, warn

# In the order of the help. `new-game` is the function new_game in local/new_game.py, and so on.
_LOCAL = "new play compare league tune analyse ask verify view games new-game check-game"
_REMOTE = "login submit connect rank challenge logs"
_SERVICE = "up manage doctor backup restore migrate web worker scheduler"
_GROUPS = {
    "On your own machine": (_LOCAL.split(), "local.{function}"),
    "Talking to a site": (_REMOTE.split(), "remote.{function}"),
    "Running a site": (_SERVICE.split(), "service.commands"),
}
_MODULES = {name: module for names, module in _GROUPS.values() for name in names}
# Whatever follows `manage` is for Django to read, `--help` too.
_PASS_ON = {"allow_extra_args": True, "ignore_unknown_options": True, "help_option_names": []}


def main() -> int:
    """Run the command line and give its exit status. No failure ends in a traceback."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    arguments = sys.argv[1:] or ["--help"]
    try:
        run = typer.main.get_command(_app(arguments[0]))
        status = run(arguments, prog_name="escalera", standalone_mode=False)
    except Failure as failure:
        warn(str(failure))
        return failure.status
    except UnknownGame as error:
        warn(str(error))
        return Unusable.status
    except GameFault as error:
        warn(str(error))
        return Failure.status
    except typer.TyperException as misuse:
        context = getattr(misuse, "ctx", None)
        command = context.command_path if context else "escalera"
        fault = misuse.format_message()
        stop = "" if fault.endswith((".", "?", "?)")) else "."
        warn(f"{fault}{stop} See `{command} --help`.")
        return Unusable.status
    except typer.Abort:
        warn("Stopped: no answer was given.")
        return Failure.status
    except KeyboardInterrupt:
        return INTERRUPTED
    except UnicodeError as error:
        warn(f"Some of the input is not valid text: {error}.")
        return Unusable.status
    except OSError as error:
        warn(f"{error.filename}: {error.strerror}." if error.filename else f"{error}.")
        return Unusable.status
    return status if isinstance(status, int) else 0


def _app(wanted: str) -> typer.Typer:
    """The app with only that command imported, so that it starts quickly, or else with all."""
    app = typer.Typer(
        cls=_InGroups,
        add_completion=False,
        rich_markup_mode=None,  # plain help is as clean in a pipe, and much quicker to start
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    app.callback()(_escalera)
    for name in [wanted] if wanted in _MODULES else _MODULES:
        function = _function(name)
        summary = (function.__doc__ or "").partition("\n")[0]
        settings = _PASS_ON if name == "manage" else None
        app.command(name, short_help=summary, context_settings=settings)(function)
    return app


def _function(command: str) -> Callable[..., None]:
    name = command.replace("-", "_")
    module = import_module(f"ladder.cli.{_MODULES[command].format(function=name)}")
    function: Callable[..., None] = getattr(module, name)
    return function


class _InGroups(TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, _MODULES))
        for title, (names, _) in _GROUPS.items():
            with formatter.section(title):
                formatter.write_dl([(n.ljust(width), self.commands[n].short_help) for n in names])


def _print_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"escalera {version('escalera')}")
        raise typer.Exit


def _escalera(
    version: Annotated[
        bool,
        typer.Option("--version", help="Show the version.", callback=_print_version, is_eager=True),
    ] = False,
) -> None:
    """A ladder for bots that play games.

    To begin, pick a GAME from `escalera games`. Then: `escalera new GAME`, and
    `escalera play GAME bot.py random`.
    """
