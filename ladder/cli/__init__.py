"""The `escalera` command."""

import io
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Annotated

import typer

from ladder.cli.collector import no_collecting
from ladder.cli.terminal import INTERRUPTED, Failure, Unusable, warn

# In the order of the help. `new-game` is the function new_game in ladder/cli/new_game.py.
_FOR_AUTHORS = (
    "new",
    "play",
    "compare",
    "league",
    "tune",
    "analyse",
    "verify",
    "view",
    "login",
    "submit",
    "rank",
    "challenge",
    "logs",
    "games",
    "new-game",
    "check-game",
)
# Whatever follows `manage` is for Django to read, `--help` too.
_PASS_ON = {"allow_extra_args": True, "ignore_unknown_options": True, "help_option_names": []}


def main() -> int:
    """Run the command line and give its exit status. No failure ends in a traceback."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    arguments = sys.argv[1:] or ["--help"]
    try:
        with no_collecting():
            run = typer.main.get_command(_app(arguments[0]))
        status = run(arguments, prog_name="escalera", standalone_mode=False)
    except Failure as failure:
        warn(str(failure))
        return failure.status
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


def _app(command: str) -> typer.Typer:
    """The app with only what this command needs imported, so that it starts quickly."""
    app = typer.Typer(
        add_completion=False,
        rich_markup_mode=None,  # plain help is as clean in a pipe, and much quicker to start
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    app.callback()(_escalera)
    for name, function in _commands(command).items():
        summary = (function.__doc__ or "").partition("\n")[0]
        settings = _PASS_ON if name == "manage" else None
        app.command(name, short_help=summary, context_settings=settings)(function)
    return app


def _commands(wanted: str) -> dict[str, Callable[..., None]]:
    """The command of that name, or all of them if there is none."""
    if wanted == "--version":
        return {}
    if wanted in _FOR_AUTHORS:
        return {wanted: _author_command(wanted)}
    functions = import_module("ladder.cli.service").COMMANDS
    for_operators = {function.__name__.replace("_", "-"): function for function in functions}
    if wanted in for_operators:
        return {wanted: for_operators[wanted]}
    return {name: _author_command(name) for name in _FOR_AUTHORS} | for_operators


def _author_command(name: str) -> Callable[..., None]:
    name = name.replace("-", "_")
    command: Callable[..., None] = getattr(import_module(f"ladder.cli.{name}"), name)
    return command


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
    """A ladder for bots that play games for two.

    To begin, pick a GAME from `escalera games`. Then: `escalera new GAME`, and
    `escalera play GAME bot.py random`.
    """
