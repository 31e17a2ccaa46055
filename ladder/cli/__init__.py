"""The `escalera` command."""

import io
import sys
from importlib import import_module
from typing import Annotated

import typer

from ladder.cli.terminal import INTERRUPTED, Failure, Unusable, warn

# Each of these is the function of that name in the module of that name.
_PANELS = {
    "new": "Write a bot",
    "play": "Write a bot",
    "compare": "Write a bot",
    "verify": "Read logs",
    "view": "Read logs",
    "login": "Use a site",
    "submit": "Use a site",
    "logs": "Use a site",
}
# Whatever follows `manage` is for Django to read, `--help` too.
_PASS_ON = {"allow_extra_args": True, "ignore_unknown_options": True, "help_option_names": []}


def main() -> int:
    """Run the command line and give its exit status. No failure ends in a traceback."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    arguments = sys.argv[1:] or ["--help"]
    try:
        status = _app(arguments[0])(arguments, prog_name="escalera", standalone_mode=False)
    except Failure as failure:
        warn(str(failure))
        return failure.status
    except typer.TyperException as misuse:
        context = getattr(misuse, "ctx", None)
        command = context.command_path if context else "escalera"
        warn(f"{misuse.format_message()} See `{command} --help`.")
        return Unusable.status
    except typer.Abort:
        warn("Stopped: no answer was given.")
        return Failure.status
    except KeyboardInterrupt:
        return INTERRUPTED
    except OSError as error:
        warn(f"{error.filename}: {error.strerror}." if error.filename else f"{error}.")
        return Unusable.status
    return status if isinstance(status, int) else 0


def _app(command: str) -> typer.Typer:
    """The app with only what this command needs imported, so that it starts quickly."""
    app = typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["--help", "-h"]},
    )
    app.callback()(_escalera)
    if command == "--version":
        return app
    for name in [command] if command in _PANELS else _PANELS:
        module = import_module(f"ladder.cli.{name}")
        app.command(rich_help_panel=_PANELS[name])(getattr(module, name))
    if command not in _PANELS:
        for function in import_module("ladder.cli.service").COMMANDS:
            settings = _PASS_ON if function.__name__ == "manage" else None
            app.command(rich_help_panel="Run a site", context_settings=settings)(function)
    return app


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
    """A ladder for Python bots that play dice games with secrets.

    To begin: escalera new vanguard, then escalera play vanguard bot.py random
    """
